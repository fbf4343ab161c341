"""Changes and corrections, newest first, a page at a time. Forgetting clears these, unlike git's history."""

from dataclasses import replace
from datetime import date

import sqlalchemy as sa

from nightwiki.ledger.bodies import from_body
from nightwiki.ledger.corrections import ERASED
from nightwiki.ledger.schema import changes, corrections, deliveries
from nightwiki.model.change import Change
from nightwiki.model.correction import Correction
from nightwiki.model.record import SHARED


def latest_changes(
    connection: sa.Connection, most: int, *, after: int = 0, until: int | None = None, fact: str | None = None
) -> list[Change]:
    """`after` and `until` are sequences, and `until` is included."""
    query = sa.select(changes.c.sequence, changes.c.body).where(changes.c.scope == SHARED, changes.c.sequence > after)
    if until is not None:
        query = query.where(changes.c.sequence <= until)
    if fact:
        query = query.where(changes.c.fact == fact)
    rows = connection.execute(query.order_by(changes.c.sequence.desc()).limit(most))
    return [replace(from_body(Change, body), sequence=sequence) for sequence, body in rows]


def covered_on(connection: sa.Connection, day: date) -> tuple[int, int] | None:
    """The sequences after which and until which that day's digests report."""
    last = sa.select(sa.func.max(deliveries.c.sequence))
    until = connection.scalar(last.where(deliveries.c.day == day))
    return None if until is None else (connection.scalar(last.where(deliveries.c.day < day)) or 0, until)


def latest_corrections(connection: sa.Connection, skip: int, most: int) -> list[Correction]:
    query = sa.select(corrections.c.body).where(corrections.c.kind != ERASED, corrections.c.scope == SHARED)
    query = query.order_by(corrections.c.id.desc()).offset(skip).limit(most)
    return [from_body(Correction, body) for body in connection.scalars(query)]
