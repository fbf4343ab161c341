"""Which repository something belongs to, and the ids of its records."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

_ADDRESS = re.compile(
    r"(?:[a-z+]+://)?(?:[^/@]+@)?([^/:@]+)(?::\d+(?=/))?[:/]+([\w.-]+/[\w.-]+?)(?:\.git)?(?:/.*)?", re.I
)


@dataclass(frozen=True)
class Repository:
    site: str
    name: str
    """`owner/name`, as it is called now."""
    prefix: str
    """What its records' ids begin with. Exports carry no repository id, so this is the name it was first read under."""

    def ticket_id(self, number: int) -> str:
        return f"{self.prefix}#{number}"

    def id_of(self, kind: str, native_id: object) -> str:
        return f"{self.prefix}/{kind}/{native_id}"

    def aliases(self, number: int) -> tuple[str, ...]:
        return f"{self.name.partition('/')[2]}#{number}", f"{self.name}#{number}"

    def is_at(self, address: str | None) -> bool:
        other = repository_at(address or "")
        if other is None or other.prefix != self.name.lower():
            return False
        # A host without a dot is a nickname from ~/.ssh/config, which can stand for any server.
        return other.site == self.site or (other.site != "" and "." not in other.site)


def site_of(host: str) -> str:
    """Empty for github.com, otherwise the server's name."""
    host = re.sub(r"^(?:api|www|ssh)\.(?=github\.com$|.*\.ghe\.com$)", "", host.lower())
    return "" if host == "github.com" else host


def site_at(url: str) -> str:
    return site_of(urlsplit(url).hostname or "")


def repository_at(address: str) -> Repository | None:
    """The repository that a web address or a git remote points into."""
    match = _ADDRESS.fullmatch(address.strip())
    return Repository(site_of(match[1]), match[2], match[2].lower()) if match else None
