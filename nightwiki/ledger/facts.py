"""Loading facts, conflicts, subjects and changes."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import sqlalchemy as sa

from nightwiki.ledger.bodies import from_body
from nightwiki.ledger.schema import changes, conflicts, facts, subjects
from nightwiki.ledger.statements import select_in
from nightwiki.model.change import Change
from nightwiki.model.fact import Conflict, Fact, Subject
from nightwiki.model.record import SHARED

_SHARED = sa.select(facts.c.body).where(facts.c.scope == SHARED)


def load_facts(connection: sa.Connection, ids: Iterable[str]) -> dict[str, Fact]:
    loaded = (from_body(Fact, body) for (body,) in select_in(connection, _SHARED, facts.c.id, ids))
    return {fact.id: fact for fact in loaded}


def standing_facts(connection: sa.Connection, *, work: bool = False) -> Iterator[Fact]:
    """Every fact that is current or disputed, by id. With `work`, the items of open work instead, closed ones too."""
    query = _SHARED.where(facts.c.status != "withdrawn", facts.c.work == work)
    return (
        from_body(Fact, body) for body in connection.scalars(query.order_by(sa.func.length(facts.c.id), facts.c.id))
    )


def facts_on_page(connection: sa.Connection, page: str) -> list[Fact]:
    """Withdrawn ones and open work too."""
    query = _SHARED.where(facts.c.subject.in_(sa.select(subjects.c.named).where(subjects.c.page == page)))
    return [
        from_body(Fact, body) for body in connection.scalars(query.order_by(sa.func.length(facts.c.id), facts.c.id))
    ]


def open_conflicts(connection: sa.Connection, of_facts: Iterable[str] | None = None) -> list[Conflict]:
    query = sa.select(conflicts.c.body).where(conflicts.c.open)
    rows = connection.execute(query) if of_facts is None else select_in(connection, query, conflicts.c.fact, of_facts)
    return sorted((from_body(Conflict, body) for (body,) in rows), key=lambda conflict: int(conflict.id[1:]))


def load_conflict(connection: sa.Connection, name: str) -> Conflict | None:
    body = connection.scalar(sa.select(conflicts.c.body).where(conflicts.c.id == name))
    return from_body(Conflict, body) if body else None


def load_subjects(connection: sa.Connection) -> dict[str, Subject]:
    """By `Fact.subject`. Several names may lead to one subject."""
    return {row.named: Subject(row.name, row.kind, row.page) for row in connection.execute(subjects.select())}


def changes_after(connection: sa.Connection, sequence: int) -> Iterator[Change]:
    return _changes(connection, changes.c.sequence > sequence)


def changes_of(connection: sa.Connection, fact: str) -> Iterator[Change]:
    return _changes(connection, changes.c.fact == fact)


def last_sequence(connection: sa.Connection) -> int:
    return connection.scalar(sa.select(sa.func.max(changes.c.sequence))) or 0


def _changes(connection: sa.Connection, which: sa.ColumnElement[bool]) -> Iterator[Change]:
    query = sa.select(changes.c.sequence, changes.c.body).where(which, changes.c.scope == SHARED)
    rows = connection.execute(query.order_by(changes.c.sequence))
    return (replace(from_body(Change, body), sequence=sequence) for sequence, body in rows)
