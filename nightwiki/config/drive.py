"""The `[drive]` table."""

import re
from typing import Self

from pydantic import Field, field_validator, model_validator

from nightwiki.config.section import SourceSection

_ID = re.compile(
    r"(?:https://(?:drive|docs)\.google\.com/\S*?(?:/folders/|/d/|[?&]id=))?([\w-]+)((?<=[\w-])[/?&#]\S*)?", re.ASCII
)
_RESOURCE_KEY = re.compile(r"[?&]resourcekey=([\w-]+)", re.ASCII)


def drive_address(text: str) -> tuple[str, str | None]:
    """The id in a link or on its own, and the resource key that old shared links carry."""
    match = _ID.fullmatch(text.strip())
    if not match or (match[2] and match.start(1) == 0):
        raise ValueError("each must be the link or the id of a folder, shared drive or file, not its name")
    key = _RESOURCE_KEY.search(text)
    return match[1], key[1] if key else None


class DriveSettings(SourceSection):
    folders: tuple[str, ...] = Field((), description="Links or ids. Empty means all that is shared with the account.")
    user: str | None = Field(None, description="Whom to read as, by domain-wide delegation.")

    @field_validator("folders")
    @classmethod
    def _are_addresses(cls, folders: tuple[str, ...]) -> tuple[str, ...]:
        for folder in folders:
            drive_address(folder)
        return folders

    @model_validator(mode="after")
    def _a_user_needs_folders(self) -> Self:
        if self.user and not self.folders:
            raise ValueError("with user, name the folders: all that one person can see is not for the whole team")
        return self
