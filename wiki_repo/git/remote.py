"""The wiki's remote. Its address may hold credentials, so it is neither stored in the repository nor shown."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from nightwiki.masking import mask_secrets
from wiki_repo.git.program import Git
from wiki_repo.git.repository import BRANCH

_TRACKING = "refs/nightwiki/remote"
_CREDENTIALS = re.compile(r"(?<=://)\S*@")


@dataclass(frozen=True, slots=True)
class Remote:
    git: Git
    address: str = field(repr=False)

    def fetch(self) -> tuple[str, str | None]:
        """Its default branch, and the commit there unless it is empty."""
        listing = self.git.online("ls-remote", "--symref", "--", self.address, "HEAD", f"refs/heads/{BRANCH}")
        default = re.search(r"^ref: (refs/heads/\S+)\tHEAD$", listing, re.MULTILINE)
        branch = default[1] if default else f"refs/heads/{BRANCH}"
        if not re.search(rf"^[0-9a-f]+\t(HEAD|{re.escape(branch)})$", listing, re.MULTILINE):
            return branch, None
        quietly = ("--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules")
        self.git.online("fetch", *quietly, "--", self.address, f"+{branch}:{_TRACKING}")
        return branch, self.git("rev-parse", _TRACKING)

    def push(self, branch: str) -> None:
        self.git.online("push", "--quiet", "--", self.address, f"HEAD:{branch}")

    def redact(self, message: str) -> str:
        found = _CREDENTIALS.search(self.address)
        message = _CREDENTIALS.sub("", message)
        if found:
            # git takes a password with a slash or an @ for part of the host, and prints that.
            pieces = re.split(r"[:/@]", f"{found[0]}{unquote(found[0])}")
            for piece in sorted((piece for piece in pieces if len(piece) > 3), key=len, reverse=True):
                message = message.replace(piece, "…")
        return mask_secrets(message)


def locate(remote: str, home: Path) -> str:
    """A relative path starts at the home."""
    return remote if ":" in remote.partition("/")[0] else str(home / Path(remote).expanduser())
