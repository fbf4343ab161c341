"""What time does to memory: passing states expire, unused episodes are archived, and what was deleted is erased."""

from dataclasses import replace
from datetime import datetime, timedelta

import sqlalchemy as sa

from nightwiki.config.memory import MemorySettings
from nightwiki.ledger import schema
from nightwiki.ledger.entries import list_entries, remove_entries, update_entries
from nightwiki.ledger.retrievals import load_usefulness
from nightwiki.memory.erasing import erase_sessions
from nightwiki.model.entry import Entry
from nightwiki.model.scope import Scope


def drop_passing(connection: sa.Connection, settings: MemorySettings, now: datetime) -> None:
    for table in (schema.states, schema.retrievals):
        connection.execute(table.delete().where(table.c.at < now - timedelta(settings.keep_days)))


def age_scope(connection: sa.Connection, scope: Scope, settings: MemorySettings, now: datetime) -> int:
    """Gives the number of entries that expired or were archived."""
    kept_since, used_since = (now - timedelta(days) for days in (settings.keep_days, settings.archive_days))
    entries = list_entries(connection, [scope], schema.entries.c.status.in_(["current", "deleted"]))
    uses = load_usefulness(connection, [entry.id for entry in entries if entry.kind == "episode"])
    aged: list[Entry] = []
    for entry in (each for each in entries if each.status == "current"):
        if not entry.holds(now):
            aged.append(replace(entry, status="expired", ended=now))
        elif entry.kind == "episode" and max(entry.at, uses[entry.id].used or entry.at) < used_since:
            aged.append(replace(entry, status="archived", ended=now))
    update_entries(connection, aged)
    gone = [entry for entry in entries if entry.status == "deleted" and entry.ended and entry.ended < kept_since]
    remove_entries(connection, gone)
    erase_sessions(connection, scope, [entry.id for entry in gone if entry.kind == "episode"], with_rules=False)
    return len(aged)
