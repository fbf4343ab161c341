"""From records that changed to the units that must be cut and read again."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from nightwiki.config.settings import Settings
from nightwiki.ledger import schema
from nightwiki.ledger.claims import replace_claims
from nightwiki.ledger.database import Ledger
from nightwiki.ledger.statements import delete_in, insert_missing, select_in
from nightwiki.ledger.versions import load_versions
from nightwiki.ledger.work import Waiting, acknowledge, enqueue, waiting
from nightwiki.model.change import Cause
from nightwiki.model.passage import Person
from nightwiki.model.people import Roster, name_key
from nightwiki.model.record import Record
from nightwiki.model.references import aliases_of
from nightwiki.model.tickets import ticket_field
from nightwiki.reading.units import Unit
from nightwiki.updating.loading import load_roster

BATCH = 5000
_ESCAPED_SPACE = re.compile(r"\\[nt]")


def sort_records(ledger: Ledger, settings: Settings) -> int:
    """Needs no reader, so a deletion takes effect even while the model is away. Gives the number of records."""
    count = 0
    while True:
        with ledger.write() as connection:
            batch = waiting(connection, "record", BATCH)
            if not batch:
                return count
            sort_batch(connection, batch, settings)
        count += len(batch)


def sort_batch(connection: sa.Connection, batch: Sequence[Waiting], settings: Settings) -> None:
    work = {item.key: item for item in batch}
    acknowledge(connection, "record", work)
    table = schema.records
    rows = {row.key: row for row in select_in(connection, table.select(), table.c.key, work)}
    parents = {
        row.key: row for row in select_in(connection, table.select(), table.c.key, {r.parent for r in rows.values()})
    }
    replied = {key for (key,) in select_in(connection, sa.select(table.c.parent).distinct(), table.c.parent, work)}
    versions = load_versions(connection, [key for key, row in rows.items() if row.state == "live"])

    touched = [
        (key, unit.key)
        for key, row in rows.items()
        for unit in _units(row, parents.get(row.parent), settings.zone, replied=key in replied)
    ]
    entries = schema.search_entries
    touched += select_in(connection, sa.select(entries.c.record, entries.c.holder).distinct(), entries.c.record, work)
    touched += _left_behind(connection, touched, rows, settings.zone)
    touched += _relink(connection, list(work), versions)
    enqueue(connection, "read", dict.fromkeys(Waiting(unit, work[key].cause, work[key].at) for key, unit in touched))
    _enrol(connection, list(work), versions, settings)

    gone = [key for key in rows if key not in versions]
    replace_claims(connection, {key: work[key] for key in gone}, [], {})
    delete_in(connection, entries.c.record, gone)
    delete_in(connection, schema.rejections.c.record, gone)
    erased = {key for key in gone if rows[key].state in ("private", "forgotten")}
    delete_in(connection, schema.readings.c.unit, {unit for key, unit in touched if key in erased})


def _units(row: Any, parent: Any, zone: ZoneInfo, *, replied: bool) -> Iterator[Unit]:
    if replied:
        yield Unit("thread", row.key)
    if row.kind != "message":
        yield Unit("document", row.key)
        return
    if row.parent:
        yield Unit("thread", row.parent)
    # A message leaves its day's conversation with its first reply, and returns when the last one goes.
    top = parent if row.parent else row
    if top is not None and top.kind == "message" and not top.parent:
        yield Unit.of_day(top.source, top.container, top.created.astimezone(zone).date())


def _left_behind(
    connection: sa.Connection, touched: Sequence[tuple[str, str]], rows: dict[str, Any], zone: ZoneInfo
) -> list[tuple[str, str]]:
    """The units of what these records replied to before their parent changed."""
    units = ((key, Unit.parse(name)) for key, name in touched)
    left = {
        unit.name: key for key, unit in units if unit.shape == "thread" and unit.name not in (key, rows[key].parent)
    }
    roots = select_in(connection, schema.records.select(), schema.records.c.key, left)
    return [(left[root.key], unit.key) for root in roots for unit in _units(root, None, zone, replied=False)]


def _relink(connection: sa.Connection, keys: list[str], versions: dict[str, list[Record]]) -> list[tuple[str, str]]:
    """Store aliases, and give the units that mention these records, each with the record that it mentions."""
    table = schema.aliases
    known = {alias: key for alias, key in select_in(connection, table.select(), table.c.record, keys)}
    fresh = {(alias, key) for key, each in versions.items() for version in each for alias in aliases_of(version)}
    insert_missing(connection, table, [{"alias": alias, "record": key} for alias, key in sorted(fresh)])
    known |= dict(fresh)
    mentions = schema.mentions
    return [(known[alias], unit) for alias, unit in select_in(connection, mentions.select(), mentions.c.alias, known)]


def _enrol(connection: sa.Connection, keys: list[str], versions: dict[str, list[Record]], settings: Settings) -> None:
    """Note who these records name, and read again what was read while a name meant something else."""
    table = schema.authors
    seen = {(*person, key) for key, each in versions.items() for version in each for person in _people(version)}
    stored = {(name, email, key) for name, email, key in select_in(connection, table.select(), table.c.record, keys)}
    if seen == stored:
        return
    # Only a person's first or last record can change the roster.
    same = seen >= stored and all(_is_enrolled(connection, *person) for person in {row[:2] for row in seen - stored})
    before = set() if same else set(load_roster(connection, settings).people)
    delete_in(connection, table.c.record, {key for _, _, key in stored - seen})
    insert_missing(connection, table, [{"name": name, "email": email, "record": key} for name, email, key in seen])
    if not same:
        read_again(connection, before ^ set(load_roster(connection, settings).people), "reader")


def read_again(connection: sa.Connection, people: Iterable[Person], cause: Cause) -> None:
    """Readers see each person under one name, so what names these must be read anew."""
    naming = _naming(connection, {alias for person in people for alias in person.aliases})
    enqueue(connection, "record", (Waiting(key, cause) for key in sorted(naming)))


def _is_enrolled(connection: sa.Connection, name: str, email: str) -> bool:
    table = schema.authors
    return bool(connection.scalar(sa.select(sa.exists().where(table.c.name == name, table.c.email == email))))


def _naming(connection: sa.Connection, aliases: set[str]) -> set[str]:
    """The records that have been read and hold any of these names, in any version."""
    if not aliases or connection.scalar(sa.select(schema.search_entries.c.id).limit(1)) is None:
        return set()
    table, names = schema.versions, Roster((alias, "") for alias in aliases)
    # Cutting all history into words is slow. Plain text that lacks the letters of a name cannot hold it.
    letters = re.compile("|".join({re.escape(alias.split()[0]) for p in names.people for alias in p.aliases}))
    rows = connection.execute(sa.select(table.c.record, table.c.content).execution_options(yield_per=5000))
    found = {
        key
        for key, content in rows
        if (not content.isascii() or letters.search(content.lower()))
        and names.named_in(_ESCAPED_SPACE.sub(" ", content))
    }
    column = schema.search_entries.c.record
    return {key for (key,) in select_in(connection, sa.select(column).distinct(), column, found)}


def _people(version: Record) -> Iterator[tuple[str, str]]:
    if version.author and not version.bot:
        yield version.author[:200], (version.author_email or "").casefold()[:300]
    for name in (ticket_field(version, "assignee") or "").split(","):
        if name and name_key(name) not in {"", "unassigned", "none"}:
            yield name.strip()[:200], ""
