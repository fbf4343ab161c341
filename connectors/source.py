"""What a live source is. Third-party sources build on this module."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Protocol

from nightwiki.errors import NightwikiError
from nightwiki.model.record import Record

__all__ = [
    "Checkpoint",
    "Event",
    "Failure",
    "Finding",
    "Gone",
    "Known",
    "Listing",
    "Pull",
    "Record",
    "Shelved",
    "Source",
    "SourceError",
    "Stored",
]


class SourceError(NightwikiError):
    """The whole source cannot be read. The message goes into the digest: say why in plain words, with no token."""


@dataclass(frozen=True)
class Stored:
    """A live record that the ledger holds."""

    id: str
    kind: str
    parent: str | None
    created: datetime
    at: datetime
    """When the source last said that it changed."""


class Known(Protocol):
    """What the ledger holds of this source. It does not show what was yielded since the last `Checkpoint`."""

    def shelves(self) -> list[str]: ...

    def on(self, shelf: str) -> Iterator[Stored]: ...

    def latest(self, native_id: str) -> Record | None:
        """The newest version, unless the record is deleted or erased."""
        ...


@dataclass(frozen=True)
class Pull:
    """What to read."""

    since: datetime
    """For a night, how far back to go in a shelf that `state` does not know. For a backfill, its start."""
    until: datetime
    """For a night, now. For a backfill, its end."""
    backfill: bool
    state: Mapping[str, Any]
    """The last stored `Checkpoint`. Empty on a first run and in a backfill."""
    retry: tuple[str, ...]
    """The `item` of each earlier `Failure`, to be tried again."""
    sweep: bool
    """Whether a search for deletions is due."""
    known: Known


@dataclass(frozen=True)
class Shelved:
    """A record and its shelf: the stable id of the channel, repository, project or folder that it was found in."""

    shelf: str
    record: Record


@dataclass(frozen=True)
class Checkpoint:
    """All that was yielded before this is stored with `state`, in one transaction. A backfill's state is not kept."""

    state: Mapping[str, Any]
    """JSON. It replaces the previous state."""


@dataclass(frozen=True)
class Failure:
    """One item could not be read. The rest goes on, and the item comes back in `Pull.retry`."""

    item: str
    reason: str


@dataclass(frozen=True)
class Gone:
    """The source says outright that these records were deleted or, with `private`, are no longer for everyone."""

    ids: frozenset[str]
    private: bool = False
    """Their text, and that of their replies, is erased instead of kept as history."""
    prefix: str | None = None
    """Also every record whose id begins so, which reaches those that came from an export and have no shelf."""


@dataclass(frozen=True)
class Listing:
    """A complete, authenticated list of a shelf. Stored records that it covers and lacks were deleted."""

    shelf: str
    ids: frozenset[str]
    since: datetime | None = None
    """It covers only records created from then on: older ones may have aged out."""
    parent: str | None = None
    """It covers only the replies to this record."""
    top_level: bool = False
    """It covers only records without a parent. The comments on a deleted page or ticket go with it."""


@dataclass(frozen=True)
class Finding:
    """One line of `nightwiki doctor`."""

    ok: bool
    what: str
    remedy: str = ""


Event = Shelved | Checkpoint | Failure | Gone | Listing


class Source(Protocol):
    name: str
    site: str
    history_days: int
    sweep_days: int

    def pull(self, request: Pull) -> Iterator[Event]:
        """Stream what changed. Raise `SourceError` when the source as a whole cannot be read."""
        ...

    def check(self) -> Iterator[Finding]:
        """Make real calls, and name what is missing."""
        ...
