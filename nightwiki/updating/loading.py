"""Loading units, and what their passages take from around them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from nightwiki.config.settings import Settings
from nightwiki.ledger.corrections import in_force
from nightwiki.ledger.schema import aliases, authors, records
from nightwiki.ledger.statements import select_in
from nightwiki.ledger.versions import load_latest, load_versions
from nightwiki.model.people import Roster
from nightwiki.model.record import SHARED
from nightwiki.reading.units import Loaded, Unit
from nightwiki.reconciling.renaming import corrected_roster

_LIVE = sa.select(records.c.key, records.c.parent).where(records.c.state == "live", records.c.scope == SHARED)
_MESSAGES = _LIVE.where(records.c.kind == "message")


def load_units(connection: sa.Connection, units: Sequence[Unit], zone: ZoneInfo) -> list[Loaded]:
    named = {unit.name for unit in units if unit.shape != "day"}
    live = {key for key, _ in select_in(connection, _LIVE, records.c.key, named)}
    days = {unit: _top_level(connection, unit, zone) for unit in units if unit.shape == "day"}
    threads = {unit.name for unit in units if unit.shape == "thread"}
    replies: dict[str, list[str]] = defaultdict(list)
    for key, parent in select_in(connection, _MESSAGES, records.c.parent, threads.union(*days.values())):
        replies[parent].append(key)
    members = {unit: [key for key in keys if key not in replies] for unit, keys in days.items()}
    members |= {unit: replies.get(unit.name, []) for unit in units if unit.shape == "thread"}
    versions = load_versions(connection, live.union(*members.values()))
    loaded = []
    for unit in units:
        root = versions[unit.name] if unit.shape != "day" and unit.name in live else []
        if unit.shape == "document" and root and root[-1].kind == "message":
            root = []
        loaded.append(Loaded(unit, root, [versions[key] for key in members.get(unit, [])]))
    return loaded


def load_titles(connection: sa.Connection, names: Iterable[str]) -> dict[str, str]:
    keys = dict(sorted((alias, key) for alias, key in select_in(connection, aliases.select(), aliases.c.alias, names)))
    latest = load_latest(connection, set(keys.values()))
    return {alias: title[:200] for alias, key in keys.items() if key in latest and (title := latest[key].title)}


def load_roster(connection: sa.Connection, settings: Settings) -> Roster:
    rows = connection.execute(sa.select(authors.c.name, authors.c.email).distinct())
    return corrected_roster([(name, email) for name, email in rows], settings.people, in_force(connection, "person"))


def _top_level(connection: sa.Connection, unit: Unit, zone: ZoneInfo) -> list[str]:
    start = datetime.combine(date.fromisoformat(unit.day), time(), zone)
    query = _MESSAGES.where(
        records.c.source == unit.name,
        records.c.container == unit.container,
        records.c.created >= start,
        records.c.created < start + timedelta(days=1),
    )
    # Not in SQL, where SQLite would then scan every top-level message by the index on `parent`.
    return [key for key, parent in connection.execute(query) if parent is None]
