"""Retention: erasing old conversations, and deleted records, that nothing cites."""

import json
from collections import defaultdict
from datetime import date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from nightwiki.config.settings import Settings
from nightwiki.ledger import schema
from nightwiki.ledger.erasing import JSON_STRING, drop_deleted_words, quoting
from nightwiki.ledger.marks import get_mark, set_mark
from nightwiki.ledger.records import DELETED, EXPIRED
from nightwiki.ledger.statements import batches, delete_in
from nightwiki.ledger.work import waiting
from nightwiki.model.correction import SOURCE as CORRECTIONS
from nightwiki.model.record import SHARED
from nightwiki.reading.units import Unit

_CITING = (schema.claims, schema.facts, schema.conflicts, schema.changes, schema.corrections)
_MARK = "expired"


def expire_records(connection: sa.Connection, settings: Settings, night: date) -> int:
    """A conversation goes whole or not at all, so that nothing is read again and a rebuild finds the same claims."""
    days = settings.retention.days
    if days is None or get_mark(connection, _MARK) == f"{night} {days}":
        return 0
    set_mark(connection, _MARK, f"{night} {days}")
    # `--night` may name a day to come, and must not erase what is still young.
    today = min(night, datetime.now(settings.zone).date())
    cutoff = datetime.combine(today - timedelta(days), time(), settings.zone)
    unread = {item.key for step in ("record", "read") for item in waiting(connection, step)}
    old = {
        unit: [row.key for row in rows]
        for unit, rows in _conversations(connection, settings.zone).items()
        if unit not in unread and all(row.at < cutoff and row.key not in unread for row in rows)
    }
    cited = _cited(connection, {key for keys in old.values() for key in keys})
    units = [unit for unit, keys in old.items() if cited.isdisjoint(keys)]
    keys = [key for unit in units for key in old[unit]]
    _erase(connection, units, keys)
    return len(keys)


def _conversations(connection: sa.Connection, zone: ZoneInfo) -> dict[str, list[Any]]:
    """By unit. A deleted record is context for nothing, so it stands alone under its key."""
    c = schema.records.c
    query = sa.select(c.key, c.source, c.state, c.container, c.parent, c.created, c.at).where(
        (c.state == DELETED) | ((c.state == "live") & (c.kind == "message")), c.scope == SHARED, c.source != CORRECTIONS
    )
    rows = connection.execute(query).all()
    roots = {row.parent for row in rows if row.state != DELETED}
    found = defaultdict(list)
    for row in rows:
        if row.state == DELETED:
            found[row.key].append(row)
            continue
        for root in filter(None, (row.parent, row.key if row.key in roots else None)):
            found[Unit("thread", root).key].append(row)
        if not row.parent and row.key not in roots:
            found[Unit.of_day(row.source, row.container, row.created.astimezone(zone).date()).key].append(row)
    # A reply that has replies of its own is in two threads. Both stay.
    nested = {row.key for row in rows if row.parent and row.key in roots and row.state != DELETED}
    return {unit: members for unit, members in found.items() if nested.isdisjoint(row.key for row in members)}


def _cited(connection: sa.Connection, keys: set[str]) -> set[str]:
    spelled = {json.dumps(key, ensure_ascii=False): key for key in keys}
    cited: set[str] = set()
    for table in _CITING if keys else ():
        for body in connection.scalars(sa.select(table.c.body).execution_options(yield_per=1000)):
            cited.update(spelled[name] for name in JSON_STRING.findall(body) if name in spelled)
    return cited


def _erase(connection: sa.Connection, units: list[str], keys: list[str]) -> None:
    table = schema.records
    for batch in batches(keys):
        connection.execute(table.update().where(table.c.key.in_(batch)).values(state=EXPIRED, version=0))
    for each in (schema.versions, schema.rejections, schema.search_entries, schema.aliases):
        delete_in(connection, each.c.record, keys)
    for each in (schema.readings, schema.mentions):
        delete_in(connection, each.c.unit, units)
    if keys:
        delete_in(
            connection,
            schema.verdicts.c.key,
            quoting(connection, keys, schema.verdicts.c.key, schema.verdicts.c.records),
        )
        drop_deleted_words(connection)
