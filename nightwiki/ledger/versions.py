"""Loading records and their versions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from nightwiki.ledger.schema import aliases, records, versions
from nightwiki.ledger.statements import select_in
from nightwiki.model.history import History, Stamp
from nightwiki.model.record import Record
from nightwiki.model.references import as_alias

_LATEST = sa.select(records.c.key, records.c.created, versions.c.content).join(
    versions, (versions.c.record == records.c.key) & (versions.c.number == records.c.version)
)


def load_histories(connection: sa.Connection, keys: Iterable[str]) -> dict[str, History]:
    query = sa.select(versions.c.record, versions.c.number, versions.c.at, versions.c.fingerprint, versions.c.repeats)
    histories: dict[str, History] = defaultdict(lambda: History([]))
    for row in select_in(connection, query, versions.c.record, keys):
        histories[row.record].stamps.append(_stamp(row))
    return dict(histories)


def load_versions(connection: sa.Connection, keys: Iterable[str]) -> dict[str, list[Record]]:
    """Each record's versions in source time, oldest first, with `created` filled in."""
    query = sa.select(versions, records.c.created).join(records, records.c.key == versions.c.record)
    rows: dict[str, dict[int, Any]] = defaultdict(dict)
    for row in select_in(connection, query, versions.c.record, keys):
        rows[row.record][row.number] = row
    return {
        key: [
            _record(numbered[stamp.number], at=at)
            for at, stamp in History([_stamp(row) for row in numbered.values()]).timeline()
        ]
        for key, numbered in rows.items()
    }


def load_latest(connection: sa.Connection, keys: Iterable[str]) -> dict[str, Record]:
    """The newest version of each of these that is live."""
    query = _LATEST.where(records.c.state == "live")
    return {row.key: _record(row) for row in select_in(connection, query, records.c.key, keys)}


def all_latest(connection: sa.Connection) -> Iterator[Record]:
    """The newest version of every shared record, deletions among them, oldest record first."""
    query = _LATEST.where(records.c.scope == "shared").order_by(records.c.created, records.c.key)
    return map(_record, connection.execute(query.execution_options(yield_per=1000)))


def find_keys(connection: sa.Connection, name: str) -> list[str]:
    """The records that a person could mean by an id, `source:id`, a ticket key or a URL."""
    source, _, native_id = name.partition(":")
    named = (records.c.native_id == name) | ((records.c.source == source) & (records.c.native_id == native_id))
    query = sa.union(
        sa.select(records.c.key).where(named), sa.select(aliases.c.record).where(aliases.c.alias == as_alias(name))
    )
    return sorted(connection.scalars(query))


def _stamp(row: Any) -> Stamp:
    return Stamp(row.number, row.at, row.fingerprint, [datetime.fromisoformat(at) for at in row.repeats.split()])


def _record(row: Any, **overrides: datetime) -> Record:
    return Record.model_validate_json(row.content).model_copy(update={"created": row.created, **overrides})
