"""Which Jira a record belongs to. Issue ids are small numbers that every site starts afresh."""

import re
from dataclasses import dataclass
from typing import Self
from urllib.parse import urlsplit

_PAGE = re.compile(r"/(?:rest|browse|secure|projects|issues|plugins)(?:/.*)?$")


@dataclass(frozen=True)
class Site:
    name: str
    url: str | None = None

    @classmethod
    def at(cls, address: str) -> Self:
        """The site of any of its pages or API addresses. Data Center may live under a path."""
        parts = urlsplit(address if "://" in address else f"https://{address}")
        host = parts.netloc.rpartition("@")[2].lower().removesuffix(":443")
        path = "" if host.endswith(".atlassian.net") else _PAGE.sub("", parts.path).rstrip("/")
        return cls(host + path, f"{parts.scheme}://{host}{path}")

    @classmethod
    def unknown(cls, issue_key: str) -> Self:
        """For an export that names no site: ids are at least unique within a project."""
        return cls(f"project {project_of(issue_key)}")

    def link(self, path: str) -> str | None:
        return self.url and f"{self.url}/{path}"


def project_of(issue_key: str) -> str:
    return issue_key.rpartition("-")[0]
