"""The `[figma]` table."""

import re

from pydantic import Field, field_validator

from nightwiki.config.section import SourceSection

_HOST = r"(?:https?://)?[\w.-]+"
_REST = r"(?:[/?#].*)?"
# A branch is a file of its own.
_FILE = re.compile(rf"(\w+)|{_HOST}/(?:design|file|board|proto|slides|deck)/(?:\w+/branch/)?(\w+){_REST}", re.ASCII)
_FOLDER = re.compile(rf"(\d+)|{_HOST}/files/(?:[^?#]*/)?(?:project|folder)/(\d+){_REST}", re.ASCII)


class FigmaSettings(SourceSection):
    files: tuple[str, ...] = Field((), description="Links or keys of files.")
    folders: tuple[str, ...] = Field((), description="Links or ids of folders (projects), read with all below them.")

    @field_validator("files")
    @classmethod
    def _as_keys(cls, files: tuple[str, ...]) -> tuple[str, ...]:
        return _ids(files, _FILE, "file")

    @field_validator("folders")
    @classmethod
    def _as_ids(cls, folders: tuple[str, ...]) -> tuple[str, ...]:
        return _ids(folders, _FOLDER, "folder")


def _ids(links: tuple[str, ...], form: re.Pattern[str], what: str) -> tuple[str, ...]:
    ids = []
    for link in links:
        if not (found := form.fullmatch(link.strip())):
            raise ValueError(f"{link!r} is not a Figma {what}; open the {what} and copy the browser's address")
        ids.append(found[1] or found[2])
    return tuple(dict.fromkeys(ids))
