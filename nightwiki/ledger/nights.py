"""The nights that have run, and what the model cost in each."""

from dataclasses import dataclass
from datetime import UTC, date, datetime

import sqlalchemy as sa

from nightwiki.ledger.schema import nights
from nightwiki.ledger.statements import insert_missing, upsert


@dataclass(frozen=True, slots=True)
class Usage:
    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float = 0.0
    """In US dollars; 0 where the price is not known."""

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.requests + other.requests,
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            self.cost + other.cost,
        )


_SPENT = (nights.c.requests, nights.c.input_tokens, nights.c.output_tokens, nights.c.cost)


def finish_night(connection: sa.Connection, day: date) -> None:
    upsert(connection, nights, [{"day": day, "finished": datetime.now(UTC)}])


def last_night(connection: sa.Connection) -> date | None:
    """The night that was completed last, which commands that read take as today."""
    query = sa.select(nights.c.day).where(nights.c.finished.is_not(None)).order_by(nights.c.finished.desc()).limit(1)
    day: date | None = connection.scalar(query)
    return day


def add_usage(connection: sa.Connection, day: date, usage: Usage) -> None:
    insert_missing(connection, nights, [{"day": day}])
    sums = {column: column + getattr(usage, column.name) for column in _SPENT}
    connection.execute(nights.update().where(nights.c.day == day).values(sums))


def usage_of(connection: sa.Connection, day: date | None = None) -> Usage:
    """Of one night, or of all."""
    query = sa.select(*_SPENT).where(nights.c.day == day) if day else sa.select(*_SPENT)
    return sum((Usage(*row) for row in connection.execute(query)), Usage())
