"""The Drive connector's checkpoint."""

import hashlib
from collections.abc import Iterator

from pydantic import AwareDatetime, BaseModel, Field

from connectors.drive.tree import Found


class Seen(BaseModel):
    """A file as it was when it was last read."""

    shelf: str
    parent: str | None = None
    signature: str
    version: str | None = None
    """Drive's counter when its comments were last read."""
    active: AwareDatetime
    """Its last edit or comment."""
    fault: str | None = None
    """Why its content cannot be had, where asking again would not help."""


class State(BaseModel):
    since: dict[str, AwareDatetime] = Field(default_factory=dict)
    """For each shelf, how far back its comments are read."""
    files: dict[str, Seen] = Field(default_factory=dict)
    parents: dict[str, str] = Field(default_factory=dict)
    """Each folder's parent, to know what was inside a folder that can no longer be listed."""

    def folders_above(self, file_id: str) -> Iterator[str]:
        folder, passed = self.files[file_id].parent, set[str]()
        while folder and folder not in passed:
            yield folder
            passed.add(folder)
            folder = self.parents.get(folder)


def signature(found: Found) -> str:
    """Changes when the file's record would. A file that is moved or uploaded keeps its old time."""
    item = found.item
    edited = item.modified_time and item.modified_time.timestamp()
    facts = (edited, item.md5_checksum, item.name, item.url, found.folder, found.shelf)
    return hashlib.blake2b(repr(facts).encode(), digest_size=8).hexdigest()
