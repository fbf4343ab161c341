"""What the ledger holds of one channel, and which of it Slack no longer has."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from connectors.slack.convert import is_tombstone, thread_of
from connectors.slack.names import Payload
from connectors.slack.timestamps import exact, to_ts
from connectors.source import Stored


class Shelf:
    """Messages by their `ts`."""

    def __init__(self, stored: Iterable[Stored]) -> None:
        self.top: set[str] = set()
        threads: dict[str, set[str]] = defaultdict(set)
        for item in stored:
            (threads[item.parent.partition(":")[2]] if item.parent else self.top).add(to_ts(item.created))
        self.threads = dict(threads)

    def holds(self, ts: str) -> bool:
        return ts in self.top or ts in self.threads

    def everything(self) -> set[str]:
        return self.top.union(*self.threads.values())

    def has_replies_of(self, parent: Payload) -> bool:
        replies = self.threads.get(exact(parent["ts"]), set())
        return (len(replies), max(replies, default="")) == (parent.get("reply_count"), parent.get("latest_reply"))

    def active_since(self, ts: str) -> set[str]:
        return {thread for thread, replies in self.threads.items() if max(replies) >= ts}


@dataclass
class Sightings:
    """What one reading of a channel saw."""

    start: str
    """History was read from here to `end`."""
    end: str
    top: set[str] = field(default_factory=set)
    tombstones: set[str] = field(default_factory=set)
    threads: dict[str, set[str]] = field(default_factory=dict)
    """All the replies of each thread that was read to its end, or that Slack says has none."""
    horizon: str | None = None
    """The oldest message that shows retention has not come this far. What is missing after it was deleted."""

    def note(self, message: Payload) -> None:
        """Take in a message from the channel's history."""
        ts = exact(message["ts"])
        self.note_age(message)
        if not thread_of(message):
            (self.tombstones if is_tombstone(message) else self.top).add(ts)
            if not message.get("reply_count"):
                self.threads[ts] = set()

    def note_age(self, message: Payload) -> None:
        # A pin or a later reply may keep a message past its time.
        if not (message.get("reply_count") or message.get("pinned_to") or is_tombstone(message)):
            ts = exact(message["ts"])
            self.horizon = min(ts, self.horizon or ts)

    def absent(self, shelf: Shelf) -> set[str]:
        """Stored messages that were looked for and not found, whether deleted or aged out."""
        absent = {ts for ts in shelf.top - self.top if self.start <= ts <= self.end}
        for thread, replies in shelf.threads.items():
            if thread in self.threads:
                absent |= replies - self.threads[thread]
            elif self._vanished(thread):
                absent |= replies
        return absent

    def deleted(self, shelf: Shelf) -> set[str]:
        absent = self.absent(shelf)
        deleted = {ts for ts in absent if self.horizon and ts >= self.horizon}
        for thread, present in self.threads.items():
            if present:
                first = min(present)
                deleted |= {ts for ts in shelf.threads.get(thread, set()) & absent if ts > first}
        return deleted

    def _vanished(self, thread: str) -> bool:
        looked_for = self.horizon is not None and max(self.start, self.horizon) <= thread <= self.end
        return looked_for and thread not in self.top and thread not in self.tombstones
