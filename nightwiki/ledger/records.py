"""Storing versions of records."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

from nightwiki.ledger import schema
from nightwiki.ledger.forgotten import load_bans
from nightwiki.ledger.statements import insert, select_in, upsert
from nightwiki.ledger.versions import load_histories
from nightwiki.ledger.work import Waiting, enqueue
from nightwiki.model.change import Cause
from nightwiki.model.cleaning import clean_records
from nightwiki.model.correction import SOURCE as CORRECTIONS
from nightwiki.model.history import History, Stamp
from nightwiki.model.record import Record

DELETED = "deleted"
EXPIRED = "expired"


@dataclass
class StoreCounts:
    new: int = 0
    """Records that the ledger did not have."""
    edited: int = 0
    """Further versions, deletions among them."""
    unchanged: int = 0
    refused: int = 0
    """Forgotten or private records, which stay erased."""

    def __add__(self, other: "StoreCounts") -> "StoreCounts":
        return StoreCounts(*(a + b for a, b in zip(vars(self).values(), vars(other).values(), strict=True)))


def store_records(
    connection: sa.Connection,
    records: Sequence[Record],
    cause: Cause = "source",
    shelves: Mapping[str, str] | None = None,
) -> StoreCounts:
    """Mask secrets, append the versions that are new, and leave their records waiting to be read.

    `shelves` (by record key) marks records as just seen in the live source, which brings back one that had gone.
    """
    shelves = shelves or {}
    incoming: dict[str, list[Record]] = defaultdict(list)
    admitted = list(filter(None, map(load_bans(connection).admit, clean_records(records))))
    admitted = _outside_private(connection, admitted, shelves)
    for record in admitted:
        incoming[record.key].append(record)
    stored = {
        row.key: row._asdict() for row in select_in(connection, schema.records.select(), schema.records.c.key, incoming)
    }
    histories = load_histories(connection, stored)
    batch = _Batch(connection, datetime.now(UTC))
    batch.counts.refused = len(records) - len(admitted)
    for key, arrivals in incoming.items():
        row = stored.get(key)
        if row and (row["state"] == "forgotten" or (row["state"] == "private" and key not in shelves)):
            batch.counts.refused += len(arrivals)
        elif row and row["state"] == EXPIRED and all(each.deleted or each.at <= row["at"] for each in arrivals):
            batch.counts.unchanged += len(arrivals)  # only a later edit brings it back
        elif not row and len(arrivals) == 1:
            batch.add_first(key, arrivals[0], shelves.get(key))
        else:
            batch.add(key, row, histories.get(key) or History([]), arrivals, shelves.get(key))
    insert(connection, schema.versions, batch.versions)
    for key, number, repeats in batch.repeats:
        mine = (schema.versions.c.record == key) & (schema.versions.c.number == number)
        connection.execute(schema.versions.update().where(mine).values(repeats=repeats))
    upsert(connection, schema.records, batch.rows)
    enqueue(connection, "record", (Waiting(key, cause, at) for key, at in batch.touched.items()))
    return batch.counts


def _outside_private(connection: sa.Connection, records: list[Record], shelves: Mapping[str, str]) -> list[Record]:
    """An export made before a ticket or thread turned private can hold comments that were never stored."""
    table = schema.records
    parents = {record.parent_key for record in records if record.parent}
    query = sa.select(table.c.key).where(table.c.state == "private")
    private = {key for (key,) in select_in(connection, query, table.c.key, parents)}
    if not private:
        return records
    return [record for record in records if record.parent_key not in private or record.key in shelves]


def delete_records(connection: sa.Connection, keys: Iterable[str], at: datetime) -> int:
    """Note that the source no longer has these. Their versions stay, and support no fact."""
    table = schema.records
    rows = select_in(connection, table.select().where(table.c.state == "live"), table.c.key, keys)
    markers = [
        Record(source=row.source, site=row.site, id=row.native_id, kind=row.kind, at=max(at, row.at), deleted=True)
        for row in rows
    ]
    # As observations, so that a second deletion with the same time as the first is not taken for a repeat.
    return store_records(connection, markers, shelves=dict.fromkeys((marker.key for marker in markers), "")).edited


class _Batch:
    def __init__(self, connection: sa.Connection, seen: datetime) -> None:
        self.connection = connection
        self.seen = seen
        self.counts = StoreCounts()
        self.rows: list[dict[str, Any]] = []
        self.versions: list[dict[str, Any]] = []
        self.repeats: list[tuple[str, int, str]] = []
        self.touched: dict[str, datetime] = {}

    def add_first(self, key: str, record: Record, shelf: str | None) -> None:
        """As `add`, for the only version of a new record: most of any import."""
        state = DELETED if record.deleted else "live"
        self.rows.append(
            _first_row(key, record) | {"shelf": shelf or None, "state": state, "version": 1, "at": record.at}
        )
        self.counts.new += 1
        self._keep(key, Stamp(1, record.at, version_fingerprint(record)), record)
        if record.source != CORRECTIONS:
            self.touched[key] = record.at

    def add(
        self, key: str, stored: dict[str, Any] | None, history: History, arrivals: list[Record], shelf: str | None
    ) -> None:
        row = dict(stored) if stored else _first_row(key, arrivals[0])
        if shelf is not None and row["state"] == DELETED and not arrivals[-1].deleted:
            self._undelete(key, history, arrivals[-1].at)
        before = _outline(history)
        for record in arrivals:
            self._append(key, row, history, record, observed=shelf is not None and record is arrivals[-1])
        latest = history.timeline()[-1][1]
        row |= {
            "shelf": shelf or row["shelf"],
            "state": DELETED if latest.fingerprint == DELETED else "live",
            "version": latest.number,
            "at": history.last_sighting,
        }
        if row != stored:
            self.rows.append(row)
        if row["source"] == CORRECTIONS:
            return
        if not stored or _outline(history) != before or any(row[n] != stored[n] for n in ("state", "created")):
            self.touched[key] = row["at"]

    def _append(self, key: str, row: dict[str, Any], history: History, record: Record, *, observed: bool) -> None:
        is_first = not history.stamps
        added = history.add(record.at, version_fingerprint(record), observed=observed)
        row["created"] = min(row["created"], record.created or record.at)
        if added is None:
            self.counts.unchanged += 1
            return
        stamp, is_version = added
        if is_version:
            self.counts.new += is_first
            self.counts.edited += not is_first
            self._keep(key, stamp, record)
        else:
            self.counts.unchanged += 1
            self.repeats.append((key, stamp.number, " ".join(at.isoformat() for at in stamp.repeats)))
        written = [other for _, other in history.timeline() if other.fingerprint != DELETED]
        if written and written[-1].fingerprint == stamp.fingerprint:
            row |= {"kind": record.kind, "container": record.container or "", "parent": record.parent_key}

    def _keep(self, key: str, stamp: Stamp, record: Record) -> None:
        content = record.model_dump_json(exclude_defaults=True)
        self.versions.append(
            {"record": key, "number": stamp.number, "at": stamp.at, "seen": self.seen}
            | {"fingerprint": stamp.fingerprint, "repeats": "", "content": content}
        )

    def _undelete(self, key: str, history: History, at: datetime) -> None:
        """What is restored or moved keeps its old time, so the deletion would go on hiding it."""
        undone = [stamp for stamp in history.stamps if stamp.fingerprint == DELETED and stamp.at >= at]
        history.stamps = [stamp for stamp in history.stamps if stamp not in undone]
        table = schema.versions
        self.connection.execute(
            table.delete().where(table.c.record == key, table.c.number.in_([stamp.number for stamp in undone]))
        )


def _outline(history: History) -> list[tuple[datetime, int]]:
    return [(at, stamp.number) for at, stamp in history.timeline()]


def _first_row(key: str, record: Record) -> dict[str, Any]:
    return {
        "key": key,
        "source": record.source,
        "site": record.site,
        "native_id": record.id,
        "kind": record.kind,
        "state": "live",
        "shelf": None,
        "container": record.container or "",
        "parent": record.parent_key,
        "created": record.created or record.at,
        "scope": "shared",
        "owner": "",
    }


def version_fingerprint(record: Record) -> str:
    if record.deleted:
        return DELETED
    content = record.model_dump_json(exclude={"at", "created"}, exclude_defaults=True)
    return hashlib.blake2b(content.encode(), digest_size=12).hexdigest()
