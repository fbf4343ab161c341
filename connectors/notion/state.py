"""The checkpoint. It holds ids and times, and no text."""

from datetime import datetime, timedelta

from pydantic import BaseModel

from connectors.source import Checkpoint

SETTLING = timedelta(minutes=5)
"""Edit times are rounded down to the minute, and our clock is not Notion's."""


class Seen(BaseModel):
    """A page that has been read."""

    edited: datetime
    read: datetime
    active: datetime
    """Its last edit or comment."""
    root: str = ""
    holders: tuple[str, ...] = ()
    """The page or data source that it was in, then that one's, up to the top of what is shared."""
    leaving: bool = False
    """It went with too many others to be removed unasked."""

    def is_current(self, edited: datetime) -> bool:
        return edited <= self.edited <= self.read - SETTLING and not self.leaving

    def is_under(self, roots: tuple[str, ...]) -> bool:
        return not roots or self.root in roots


class State(BaseModel):
    cursor: datetime | None = None
    """When the last complete run began."""
    floor: datetime | None = None
    """Threads that ended before this are not read."""
    roots: tuple[str, ...] = ()
    data_sources: set[str] = set()
    pages: dict[str, Seen] = {}

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(self.model_dump(mode="json", exclude_defaults=True))
