"""The `[github]` table."""

import re
from typing import Literal

from pydantic import Field, field_validator

from nightwiki.config.section import SourceSection

_NAME = re.compile(r"[\w-]+/(?!\.\.?$)[\w.-]+", re.ASCII)


class GitHubSettings(SourceSection):
    repos: tuple[str, ...] = ()
    paths: tuple[str, ...] = Field((), description="Markdown files, folders or patterns; `owner/name:` limits one.")
    skip: tuple[Literal["milestones", "releases", "discussions"], ...] = ()
    private: tuple[str, ...] = Field((), description="Repositories to go on reading after they turned private.")

    @field_validator("repos", "private")
    @classmethod
    def _are_names(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        for name in names:
            if not _NAME.fullmatch(name):
                raise ValueError(f"write a repository as 'owner/name', not {name!r}")
        return names

    def paths_in(self, repo: str) -> tuple[str, ...]:
        split = (entry.rpartition(":") for entry in self.paths)
        return tuple(
            path.removeprefix("./").strip("/") for name, _, path in split if name.lower() in ("", repo.lower())
        )
