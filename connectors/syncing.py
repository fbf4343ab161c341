"""Running one live source: storing what it yields, its checkpoints, and its deletions."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any

import sqlalchemy as sa

from connectors.source import Checkpoint, Failure, Gone, Listing, Pull, Shelved, Source, SourceError, Stored
from nightwiki.home import Home
from nightwiki.ledger.database import Ledger
from nightwiki.ledger.erasing import erase_records, with_replies
from nightwiki.ledger.records import StoreCounts, delete_records, store_records
from nightwiki.ledger.schema import records
from nightwiki.ledger.sources import load_source, save_source
from nightwiki.ledger.versions import load_latest
from nightwiki.model.change import Cause
from nightwiki.model.cleaning import without_secrets
from nightwiki.model.record import Record, record_key

BATCH = 500
FEW_DELETIONS = 20
MOST_OF_A_SOURCE = 0.25


@dataclass
class SyncReport:
    counts: StoreCounts = field(default_factory=StoreCounts)
    deleted: int = 0
    erased: int = 0
    failures: dict[str, str] = field(default_factory=dict)


def sync(
    home: Home, source: Source, *, now: datetime | None = None, backfill: tuple[datetime, datetime] | None = None
) -> SyncReport:
    """Pull one source. A failure is noted in the ledger and raised as `SourceError`; what was stored stays."""
    # One pull of a source at a time: a slower one's listing would delete what a faster one has just stored.
    with home.ledger.lock(f"pull of {source.name}"):
        run = _Sync(home, source, now or datetime.now(UTC), backfill)
        try:
            run.consume()
        except Exception as error:
            reason = str(error) if isinstance(error, SourceError) else f"{type(error).__name__}: {error}"
            raise note_failure(home, source.name, reason, run.now) from None
    return run.report


def note_failure(home: Home, name: str, reason: str, now: datetime) -> SourceError:
    """Record why a source was not read, for `status` and the digest."""
    reason = without_secrets(reason, home.secrets)
    with home.ledger.write() as connection:
        save_source(connection, load_source(connection, name).model_copy(update={"attempted": now, "error": reason}))
    return SourceError(reason)


@dataclass(frozen=True)
class _Known:
    ledger: Ledger
    source: Source

    @property
    def mine(self) -> sa.ColumnElement[bool]:
        return (
            (records.c.source == self.source.name) & (records.c.site == self.source.site) & (records.c.state == "live")
        )

    def key(self, native_id: str) -> str:
        return record_key(self.source.name, self.source.site, native_id)

    def shelves(self) -> list[str]:
        with self.ledger.read() as connection:
            query = sa.select(records.c.shelf).where(self.mine, records.c.shelf.is_not(None)).distinct()
            return sorted(connection.scalars(query))

    def on(self, shelf: str) -> Iterator[Stored]:
        query = sa.select(records.c.native_id, records.c.kind, records.c.parent, records.c.created, records.c.at)
        prefix = self.key("")
        with self.ledger.read() as connection:
            rows = connection.execute(query.where(self.mine, records.c.shelf == shelf)).all()
        return (Stored(row[0], row[1], row[2] and row[2].removeprefix(prefix), row[3], row[4]) for row in rows)

    def latest(self, native_id: str) -> Record | None:
        with self.ledger.read() as connection:
            return load_latest(connection, [self.key(native_id)]).get(self.key(native_id))


class _Sync:
    def __init__(self, home: Home, source: Source, now: datetime, backfill: tuple[datetime, datetime] | None) -> None:
        self.home, self.source, self.now, self.backfill = home, source, now, backfill
        self.known = _Known(home.ledger, source)
        self.report = SyncReport()
        self.pending: list[Shelved | Gone | Listing] = []
        self.missing: set[str] = set()
        self.emptied = 0
        """The replies that were missing from threads which listed none at all."""
        with home.ledger.read() as connection:
            self.start = load_source(connection, source.name)

    def consume(self) -> None:
        swept = self.start.swept
        # A little early, so that a nightly run that starts a minute sooner does not miss its turn.
        due = swept is None or self.now - swept >= timedelta(days=self.source.sweep_days, hours=-6)
        sweep = not self.backfill and (due or self.start.held_deletions > 0)
        since, until = self.backfill or (self.now - timedelta(days=self.source.history_days), self.now)
        state, retry = ({}, ()) if self.backfill else (self.start.checkpoint, tuple(self.start.failures))
        for event in self.source.pull(Pull(since, until, bool(self.backfill), state, retry, sweep, self.known)):
            if isinstance(event, Failure):
                self.report.failures[event.item] = without_secrets(event.reason, self.home.secrets)
            elif isinstance(event, Checkpoint):
                self._store(event.state)
            else:
                self.pending.append(event)
                if len(self.pending) >= BATCH:
                    self._store(None)
        self._store(None)
        self._finish(sweep, retry)

    def _store(self, checkpoint: Mapping[str, Any] | None) -> None:
        with self.home.ledger.write() as connection:
            found: list[Shelved] = []
            for event in self.pending:
                if isinstance(event, Shelved):
                    found.append(event)
                    continue
                self._store_found(connection, found)
                found = []
                if isinstance(event, Gone):
                    self._remove(connection, self._named(connection, event), private=event.private)
                else:
                    self._compare(connection, event)
            self._store_found(connection, found)
            state = load_source(connection, self.source.name)
            state.failures |= self.report.failures
            if checkpoint is not None and not self.backfill:
                state.checkpoint = dict(checkpoint)
            save_source(connection, state)
        self.pending = []

    def _store_found(self, connection: sa.Connection, found: list[Shelved]) -> None:
        if found:
            shelves = {item.record.key: item.shelf for item in found}
            cause: Cause = "backfill" if self.backfill else "source"
            self.report.counts += store_records(connection, [item.record for item in found], cause, shelves)
            self.missing -= shelves.keys()

    def _named(self, connection: sa.Connection, gone: Gone) -> set[str]:
        keys = {self.known.key(name) for name in gone.ids}
        if gone.prefix:
            within = records.c.key.startswith(self.known.key(gone.prefix), autoescape=True)
            keys.update(connection.scalars(sa.select(records.c.key).where(within)))
        return keys

    def _compare(self, connection: sa.Connection, listing: Listing) -> None:
        query = sa.select(records.c.key, records.c.native_id).where(self.known.mine)
        if listing.parent is not None:
            query = query.where(records.c.parent == self.known.key(listing.parent))
        elif not listing.ids:
            return  # lost access looks like this too
        else:
            query = query.where(records.c.shelf == listing.shelf)
        if listing.top_level:
            query = query.where(records.c.parent.is_(None))
        if listing.since:
            query = query.where(records.c.created >= listing.since)
        missing = {key for key, native_id in connection.execute(query) if native_id not in listing.ids}
        # Losing the right to read comments empties one thread after another, so those are counted together.
        self.emptied += 0 if listing.ids else len(missing)
        if listing.parent is not None and (len(missing) if listing.ids else self.emptied) <= FEW_DELETIONS:
            # Now, because the checkpoint may move past this thread for good.
            self._remove(connection, missing, private=False)
        else:
            # At the end, when their number is known and what only moved has turned up elsewhere.
            self.missing |= missing

    def _remove(self, connection: sa.Connection, keys: set[str], *, private: bool) -> None:
        if private:
            self.report.erased += erase_records(connection, with_replies(connection, keys), "private")
        elif keys:
            hosts = [key for key, record in load_latest(connection, keys).items() if record.kind != "message"]
            self.report.deleted += delete_records(connection, keys | with_replies(connection, hosts), self.now)

    def _finish(self, sweep: bool, retried: tuple[str, ...]) -> None:
        with self.home.ledger.write() as connection:
            state = load_source(connection, self.source.name)
            top_level = records.c.parent.is_(None)
            held = connection.scalar(sa.select(sa.func.count()).select_from(records).where(self.known.mine, top_level))
            too_many = len(self.missing) > max(FEW_DELETIONS, MOST_OF_A_SOURCE * (held or 0))
            stopped = too_many and not state.deletions_allowed
            if not stopped:
                self._remove(connection, self.missing, private=False)
            state.failures = {item: why for item, why in state.failures.items() if item not in retried}
            state.failures |= self.report.failures
            if not self.backfill:
                state.attempted, state.succeeded, state.error = self.now, self.now, None
                state.held_deletions, state.deletions_allowed = len(self.missing) if stopped else 0, False
                state.swept = self.now if sweep else state.swept
            save_source(connection, state)
        if stopped:
            raise SourceError(
                f"{len(self.missing)} records are no longer listed, which may mean lost access. They were kept. "
                f"If they really are gone, run `nightwiki run --allow-deletions {self.source.name}`."
            )
