"""One night's reading of one channel.

Slack cannot be asked what changed, and a new reply does not bring its parent into a window of history. So each night
goes over the parents of the last `lookback_days` and reads the threads whose summary differs from the ledger, and a
sweep does the same further back.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from itertools import islice

from connectors.retrying import GaveUpError
from connectors.slack import convert
from connectors.slack.client import RefusedError, SlackClient
from connectors.slack.names import Names, Payload
from connectors.slack.shelf import Shelf, Sightings
from connectors.slack.state import ChannelState
from connectors.slack.timestamps import exact, to_moment, to_ts
from connectors.source import Failure, Listing, Pull, Shelved

LIVELY = timedelta(days=3)
"""An edit or a reaction on a reply does not show in its parent, so threads this fresh are read whatever it says."""
OLD_THREADS_PER_SWEEP = 100
OLDER_PARENTS = 20_000
"""How many messages from before the first read are searched for threads that have come back to life."""
FAILURES_IN_A_ROW = 3
_WITNESSES = 20
_CHANNEL_FAULTS = {"not_in_channel", "channel_not_found", "missing_scope"}


@dataclass(frozen=True)
class Workspace:
    client: SlackClient
    names: Names
    lookback: timedelta


class ChannelReading:
    def __init__(self, workspace: Workspace, channel: convert.Channel, state: ChannelState, request: Pull) -> None:
        self.client, self.names = workspace.client, workspace.names
        self.channel, self.state, self.request = channel, state, request
        self.shelf = Shelf(() if request.backfill else request.known.on(channel.id))
        last = min(to_moment(state.read), request.until) if state.read else request.until
        window = to_ts(last - workspace.lookback)
        reach = min([state.floor, *self.shelf.top, *self.shelf.threads])
        self.seen = Sightings(reach if state.deep else max(window, reach), to_ts(request.until))
        self.watched = self.shelf.active_since(window)
        """Threads to ask about one by one, if their parents are too old to be in the window."""
        self.in_turn = self._next_old_threads() if state.deep else []
        lively = self.watched if state.deep else self.shelf.active_since(to_ts(last - LIVELY))
        self.due = {*lively, *self.in_turn, *state.again}
        """Threads to read even if they look unchanged."""
        self.broadcasts: dict[str, list[Payload]] = {}
        self.yielded: set[str] = set()
        self.failed: set[str] = set()
        self.in_a_row = 0

    def events(self) -> Iterator[Shelved | Failure | Listing]:
        """Moves `state` on once all is yielded."""
        for message in self._history():
            yield from self._top_level(message)
        met = self.seen.top | self.seen.tombstones
        for thread in sorted({*self.watched, *self.due, *self.broadcasts} - met - self.state.digests):
            yield from self._thread(thread, with_parent=True)
        yield from self._deletions()
        self.state.read, self.state.deep = max(self.seen.end, self.state.read or ""), False
        self.state.again = sorted(self.failed)
        self.state.turn = self.in_turn[-1] if self.in_turn else self.state.turn

    def _next_old_threads(self) -> list[str]:
        old = self.shelf.threads.keys() - self.watched
        return sorted(old, key=lambda thread: (thread <= self.state.turn, thread))[:OLD_THREADS_PER_SWEEP]

    def _history(self) -> Iterator[Payload]:
        older = 0
        for message in self.client.history(
            self.channel.id, None if self.state.deep else self.seen.start, self.seen.end
        ):
            if not message.get("ts"):
                continue
            yield message
            older += exact(message["ts"]) < self.seen.start
            if older >= OLDER_PARENTS:
                return

    def _top_level(self, message: Payload) -> Iterator[Shelved | Failure]:
        ts, floor = exact(message["ts"]), self.state.floor
        self.seen.note(message)
        if thread := convert.thread_of(message):
            if ts >= floor:
                self.broadcasts.setdefault(thread, []).append(message)
        elif self._is_ours(message):
            self.state.digests.add(ts)
        elif ts >= floor or self.shelf.holds(ts) or ts in self.due:
            yield from self._record(message)
            if message.get("reply_count") and (ts in self.due or not self.shelf.has_replies_of(message)):
                yield from self._thread(ts, with_parent=False)
        elif message.get("reply_count") and message.get("latest_reply", "") >= floor:
            yield from self._thread(ts, with_parent=True)

    def _thread(self, ts: str, *, with_parent: bool) -> Iterator[Shelved | Failure]:
        try:
            messages = self.client.thread(self.channel.id, ts)
        except (GaveUpError, RefusedError) as error:
            self.in_a_row += isinstance(error, GaveUpError)
            if self.in_a_row >= FAILURES_IN_A_ROW or getattr(error, "code", None) in _CHANNEL_FAULTS:
                raise
            yield self._failure(ts, ts, str(error))
            return
        self.in_a_row = 0
        messages = [message for message in messages if message.get("ts")]
        if messages:
            self.seen.threads[ts] = {exact(message["ts"]) for message in messages} - {ts}
        # With its parent aged out, a reply that was also sent to the channel may be all that is left of a thread.
        messages = messages or self.broadcasts.get(ts, [])
        if any(self._shows_our_thread(message, ts) for message in messages):
            self.state.digests.add(ts)
        elif not self.request.backfill or any(self.state.floor <= m["ts"] <= self.seen.end for m in messages):
            for message in messages:
                if with_parent or convert.thread_of(message):
                    yield from self._record(message)

    def _is_ours(self, message: Payload) -> bool:
        return (
            message.get("ts") in self.state.digests or self.client.identity.wrote(message) or convert.is_digest(message)
        )

    def _shows_our_thread(self, message: Payload, thread: str) -> bool:
        if exact(message["ts"]) == thread:
            return self._is_ours(message)
        return self._is_ours(message.get("root") or {"user": message.get("parent_user_id")})

    def _record(self, message: Payload) -> Iterator[Shelved | Failure]:
        ts = exact(message["ts"])
        try:
            if convert.notice_kind(message) or convert.is_tombstone(message) or self._is_ours(message):
                return
            record = convert.to_record(self._with_all_reactions(message), self.channel, self.names)
        except convert.MALFORMED as error:
            yield self._failure(ts, convert.thread_of(message) or ts, f"it is malformed ({type(error).__name__})")
            return
        self.yielded.add(ts)
        yield Shelved(self.channel.id, record)

    def _with_all_reactions(self, message: Payload) -> Payload:
        """History names only some of the people behind a popular reaction."""
        if all(len(given.get("users") or ()) >= given.get("count", 0) for given in message.get("reactions") or ()):
            return message
        try:
            whole = self.client.call("reactions.get", channel=self.channel.id, timestamp=message["ts"], full=True)
        except RefusedError:
            return message
        return {**message, "reactions": whole["message"].get("reactions")}

    def _failure(self, ts: str, thread: str, reason: str) -> Failure:
        self.failed.add(thread)
        # Saved with the next checkpoint, in case the reading does not get to its end.
        self.state.again = sorted({*self.state.again, thread})
        where = convert.permalink(self.channel, ts) or convert.record_id(self.channel.id, ts)
        return Failure(where, f"a message or thread in {self.channel.label} was not read: {reason}")

    def _deletions(self) -> Iterator[Listing]:
        if not self.state.deep and self.seen.absent(self.shelf) != self.seen.deleted(self.shelf):
            # At the old end of the window, only a message from before it tells deletion from retention.
            for message in islice(self.client.history(self.channel.id, None, self.seen.start), _WITNESSES):
                self.seen.note_age(message)
                if self.seen.horizon and self.seen.horizon <= self.seen.start:
                    break
        # One listing for the whole channel, so that replies count towards a mass deletion too.
        if deleted := self.seen.deleted(self.shelf) - self.yielded:
            witnesses = {self.seen.horizon} if self.seen.horizon else set()
            present = (self.shelf.everything() - deleted) | self.yielded | witnesses
            yield Listing(self.channel.id, frozenset(convert.record_id(self.channel.id, ts) for ts in present))
