"""Waiting work. It is acknowledged in the transaction that stores its result."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

import sqlalchemy as sa

from nightwiki.ledger.schema import work
from nightwiki.ledger.statements import conflicting_insert, delete_in, insert_each, select_in
from nightwiki.model.change import CAUSES, Cause

Step = Literal["record", "read", "place", "group", "settle", "scrub", "page"]
"""What waits at each: a record, a unit, a claim, a claim, a claim or fact, an erased record, a wiki page."""

MOST_FAILURES = 3
"""After this many of its own, an item is set aside until its record changes or the home is rebuilt."""


@dataclass(frozen=True, slots=True)
class Waiting:
    key: str
    cause: Cause
    at: datetime | None = None
    failures: int = 0
    reason: str | None = None


def enqueue(connection: sa.Connection, step: Step, items: Iterable[Waiting]) -> None:
    rows = [{"step": step, "key": item.key, "cause": item.cause, "at": item.at} for item in items]
    if not rows:
        return
    statement = conflicting_insert(connection, work)
    new = statement.excluded
    # Work with two causes keeps the one that the digest says more about.
    # The constants are in the text, since parameters would be bound again for every row.
    rank = {
        sa.literal_column(f"'{cause}'", sa.Text): sa.literal_column(str(place), sa.Integer)
        for place, cause in enumerate(CAUSES)
    }
    louder = sa.case(rank, value=new.cause) < sa.case(rank, value=work.c.cause)
    merged = {
        "cause": sa.case((louder, new.cause), else_=work.c.cause),
        "at": sa.case((new.at > work.c.at, new.at), else_=sa.func.coalesce(work.c.at, new.at)),
        "failures": sa.literal_column("0"),
    }
    insert_each(connection, statement.on_conflict_do_update(index_elements=work.primary_key, set_=merged), rows)


def waiting(connection: sa.Connection, step: Step, limit: int | None = None) -> list[Waiting]:
    """Newest material first."""
    query = sa.select(work.c.key, work.c.cause, work.c.at, work.c.failures, work.c.reason).where(work.c.step == step)
    query = query.limit(limit) if limit else query.order_by(work.c.at.desc().nulls_last(), work.c.key)
    return [Waiting(*row) for row in connection.execute(query)]


def among(connection: sa.Connection, step: Step, keys: Iterable[str]) -> set[str]:
    return {key for (key,) in select_in(connection, sa.select(work.c.key).where(work.c.step == step), work.c.key, keys)}


def acknowledge(connection: sa.Connection, step: Step, keys: Iterable[str]) -> None:
    delete_in(connection, work.c.key, keys, work.c.step == step)


def note_failure(connection: sa.Connection, step: Step, key: str, reason: str) -> None:
    """Count a failure that is this item's own, unlike an outage."""
    mine = work.update().where(work.c.step == step, work.c.key == key)
    connection.execute(mine.values(failures=work.c.failures + 1, reason=reason))


def backlog(connection: sa.Connection) -> dict[str, int]:
    return {step: n for step, n in connection.execute(sa.select(work.c.step, sa.func.count()).group_by(work.c.step))}


def due_steps(connection: sa.Connection) -> set[str]:
    """The steps that have work which is not set aside."""
    return set(connection.scalars(sa.select(work.c.step).where(work.c.failures < MOST_FAILURES).distinct()))


def set_aside(connection: sa.Connection) -> list[Waiting]:
    query = sa.select(work.c.key, work.c.cause, work.c.at, work.c.failures, work.c.reason)
    return [Waiting(*row) for row in connection.execute(query.where(work.c.failures >= MOST_FAILURES))]
