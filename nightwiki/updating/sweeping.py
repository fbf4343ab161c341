"""The second half of forgetting: what was derived beside a forgotten record may repeat it, and goes too."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date

import sqlalchemy as sa

from nightwiki.ledger import schema
from nightwiki.ledger.bodies import from_body, to_body
from nightwiki.ledger.claims import replace_claims
from nightwiki.ledger.facts import changes_of, load_facts, open_conflicts
from nightwiki.ledger.marks import get_mark, set_mark
from nightwiki.ledger.registry import follow
from nightwiki.ledger.statements import delete_in, select_in
from nightwiki.ledger.work import Waiting, among, backlog, enqueue
from nightwiki.model.fact import Answer, Conflict, Fact, Side
from nightwiki.reconciling.correcting import Seat
from nightwiki.updating.settling import settle_again

_MARK = "sweep"


@dataclass(frozen=True, slots=True)
class Sweep:
    """Kept in the ledger, so that the next update finishes what a killed `forget` began."""

    units: frozenset[str] = frozenset()
    facts: frozenset[str] = frozenset()


def begin_sweep(connection: sa.Connection, sweep: Sweep) -> None:
    before = _load(connection) or Sweep()
    set_mark(connection, _MARK, to_body(Sweep(before.units | sweep.units, before.facts | sweep.facts)))


def finish_sweep(connection: sa.Connection, night: date) -> None:
    """It waits for no reader: what has not been read again is withdrawn until it has."""
    if (sweep := _load(connection)) is None:
        return
    entries = schema.search_entries
    unread = among(connection, "read", sweep.units)
    keys = {key for (key,) in select_in(connection, sa.select(entries.c.record), entries.c.holder, unread)}
    replace_claims(connection, {key: Waiting(key, "reader") for key in keys}, [], {})
    for column in (entries.c.record, schema.rejections.c.record):
        delete_in(connection, column, keys)
    ids = sorted({follow(connection, name) or name for name in sweep.facts})
    if "settle" in backlog(connection):
        _drop_reasons(connection, ids)
        settle_again(connection, ids, night, "reader")
    _prune_history(connection, ids)
    connection.execute(schema.marks.delete().where(schema.marks.c.name == _MARK))


def _load(connection: sa.Connection) -> Sweep | None:
    body = get_mark(connection, _MARK)
    return from_body(Sweep, body) if body else None


def _drop_reasons(connection: sa.Connection, ids: list[str]) -> None:
    table = schema.claims
    query = sa.select(table.c.id, table.c.seat).where(table.c.seat.is_not(None))
    for name, body in list(select_in(connection, query, table.c.fact, ids)):
        seat = to_body(replace(from_body(Seat, body), reason=""))
        connection.execute(table.update().where(table.c.id == name).values(seat=seat))


def _prune_history(connection: sa.Connection, ids: list[str]) -> None:
    """History stays only where all its words are still derived from the records that are left."""
    facts = load_facts(connection, ids)
    enqueue(connection, "page", (Waiting(f"subject:{fact.subject}", "source") for fact in facts.values()))
    standing = {name: fact for name, fact in facts.items() if fact.status != "withdrawn"}
    delete_in(connection, schema.facts.c.id, facts.keys() - standing.keys())
    table = schema.conflicts
    for name in ids:
        kept = _words([standing.get(name), *open_conflicts(connection, [name])])
        stale = [c.sequence for c in changes_of(connection, name) if _words([c.fact, c.before, c.conflict]) - kept]
        delete_in(connection, schema.changes.c.sequence, stale)
        closed = connection.execute(sa.select(table.c.id, table.c.body).where(table.c.fact == name, ~table.c.open))
        delete_in(connection, table.c.id, [c for c, body in closed.all() if _words([from_body(Conflict, body)]) - kept])


def _words(things: Iterable[Fact | Conflict | None]) -> set[str]:
    words: list[str | None] = []
    for thing in filter(None, things):
        words += [thing.subject, thing.question]
        parts: tuple[Answer | Side, ...]
        if isinstance(thing, Fact):
            parts = (*thing.answers, *thing.replaced)
            words += [thing.reason, thing.work.owner if thing.work else None]
        else:
            parts = thing.sides
            words += [side.editor for side in thing.sides]
        for part in parts:
            words += [part.statement, part.value.text]
            words += [text for c in part.citations for text in (c.quote, c.author, c.place, c.url)]
    return set(filter(None, words))
