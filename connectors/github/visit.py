"""One pull's reading of one part of one repository."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property

from connectors.github.access import Admitted
from connectors.github.client import Client, RefusedError
from connectors.github.convert import MALFORMED
from connectors.github.repository import Repository
from connectors.source import Event, Failure, Listing, Pull, Record, Shelved, Stored
from nightwiki.config.settings import Settings

OVERLAP = timedelta(minutes=10)
"""Times have whole seconds, and a change can take a moment to show in a list."""
THREADS_A_SWEEP = 200
ITEM_ERRORS = (RefusedError, *MALFORMED)


def why(error: Exception) -> str:
    # A validation error would quote the payload.
    return (
        str(error)
        if isinstance(error, RefusedError)
        else f"GitHub's answer has an unexpected shape ({type(error).__name__})"
    )


def guarded(item: str, events: Iterable[Event]) -> Iterator[Event]:
    """All of one item's events, or its failure."""
    try:
        whole = list(events)
    except ITEM_ERRORS as error:
        yield Failure(item, why(error))
    else:
        yield from whole


@dataclass
class Visit:
    client: Client
    admitted: Admitted
    part: str
    request: Pull
    settings: Settings
    sweep: bool

    @property
    def repository(self) -> Repository:
        return self.admitted.repository

    @property
    def path(self) -> str:
        return self.admitted.path

    @property
    def shelf(self) -> str:
        return f"{self.admitted.id}/{self.part}"

    @property
    def last_read(self) -> datetime | None:
        return None if self.request.backfill else self.admitted.state.read.get(self.part)

    @property
    def since(self) -> datetime:
        return self.last_read - OVERLAP if self.last_read else self.request.since

    @cached_property
    def held(self) -> dict[str, Stored]:
        """What the ledger had of this part when it was first asked."""
        return {stored.id: stored for stored in self.request.known.on(self.shelf)}

    @cached_property
    def _replies(self) -> dict[str | None, list[str]]:
        replies = defaultdict(list)
        for stored in self.held.values():
            replies[stored.parent].append(stored.id)
        return replies

    @property
    def roots(self) -> list[str]:
        return self._replies.get(None, [])

    def under(self, root: str) -> list[str]:
        """The stored comments on a record, and the replies to them."""
        comments = self._replies.get(root, [])
        return [*comments, *(reply for comment in comments for reply in self._replies.get(comment, []))]

    def is_current(self, native_id: str, updated: datetime) -> bool:
        """Whether a thread is stored as of `updated`. One that changed while it was being read may not be."""
        stored = self.held.get(native_id)
        raced = self.last_read is not None and abs(updated - self.last_read) <= OVERLAP
        return stored is not None and stored.at == updated and not raced

    def is_wanted(self, native_id: str, created: datetime, updated: datetime, *, is_open: bool = False) -> bool:
        if self.request.backfill:
            return updated >= self.request.since and created <= self.request.until
        return is_open or native_id in self.held or updated >= min(self.since, self.request.since)

    def retried(self, marker: str) -> set[int]:
        """The numbers of earlier failures whose item is this repository's name, `marker` and a number."""
        tails = (item.removeprefix(self.admitted.name + marker) for item in self.request.retry)
        return {int(tail) for tail in tails if tail.isdecimal()}

    def turn(self, numbers: Iterable[int]) -> set[int]:
        """This sweep's share of the threads whose changes no list shows. The next sweep goes on from there."""
        stopped = self.admitted.state.turns.get(self.part, 0)
        share = sorted(numbers, key=lambda number: (number >= stopped, -number))[:THREADS_A_SWEEP]
        if share:
            self.admitted.state.turns[self.part] = share[-1]
        return set(share)

    def thread(self, root: Record, comments: Sequence[Record]) -> Iterator[Event]:
        """Store a whole thread, and drop the comments that it no longer has."""
        ids = frozenset(comment.id for comment in comments)
        for comment in comments:
            orphan = comment.parent not in ids
            yield Shelved(self.shelf, comment.model_copy(update={"parent": root.id}) if orphan else comment)
        parents = {self.held[native_id].parent or root.id for native_id in self.under(root.id)}
        for parent in sorted(parents | {root.id}):
            yield Listing(self.shelf, ids, parent=parent)
        # Last, so that a stored root proves that its comments are stored.
        yield Shelved(self.shelf, root)
