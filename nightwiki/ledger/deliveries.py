"""Digests that were delivered, their messages in Slack, and what they have already raised."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

import sqlalchemy as sa

from nightwiki.ledger.bodies import from_body, to_body
from nightwiki.ledger.schema import deliveries, posts, raised
from nightwiki.ledger.statements import delete_in, upsert


@dataclass(frozen=True, slots=True)
class Raised:
    day: date
    """Of the last digest that showed it."""
    times: int


@dataclass(frozen=True, slots=True)
class Pending:
    """What a delivery still has to do. It is dropped on completion, and its text with it."""

    markdown: str | None
    """For the wiki. None on a quiet day."""
    raises: Mapping[str, int]
    """What counts as raised once it is delivered, and for which time."""
    records: tuple[str, ...]
    """The keys of the records that it quotes."""


@dataclass(frozen=True, slots=True)
class Delivery:
    number: int
    day: date
    sequence: int
    read_until: date
    pending: Pending | None = None


@dataclass(frozen=True, slots=True)
class ShownSide:
    record: str
    """The key of the first record that it cites."""
    value: str
    """A fingerprint of its value."""


@dataclass(frozen=True, slots=True)
class Post:
    """One message in Slack."""

    key: str
    """Unique, and carried by the message, so that it can be found again."""
    delivery: int
    position: int
    channel: str
    after: str | None = None
    """The newest `ts` in the channel before the delivery began."""
    parent: str | None = None
    """The key of the post in whose thread it goes."""
    ids: tuple[str, ...] = ()
    """What it shows: ids of facts and conflicts, and ticket keys."""
    sides: tuple[ShownSide, ...] = ()
    """For a conflict's own message, in the order of their numbers."""
    content: str | None = None
    """JSON, until it is posted."""
    tried: bool = False
    """Whether Slack may have it, even with no `ts` here."""
    ts: str | None = None
    thread_ts: str | None = None
    repeated: bool = False
    """Whether it was sent more than once, so that an earlier attempt may still turn up."""


def last_delivery(connection: sa.Connection, *, complete: bool) -> Delivery | None:
    which = deliveries.c.pending.is_(None) if complete else deliveries.c.pending.is_not(None)
    row = connection.execute(deliveries.select().where(which).order_by(deliveries.c.number.desc()).limit(1)).first()
    if row is None:
        return None
    return Delivery(row.number, row.day, row.sequence, row.read_until, row.pending and from_body(Pending, row.pending))


def begin_delivery(connection: sa.Connection, day: date, sequence: int, read_until: date, pending: Pending) -> Delivery:
    number = (connection.scalar(sa.select(sa.func.max(deliveries.c.number))) or 0) + 1
    row = {"number": number, "day": day, "sequence": sequence, "read_until": read_until, "pending": to_body(pending)}
    connection.execute(deliveries.insert().values(row))
    return Delivery(number, day, sequence, read_until, pending)


def complete_delivery(connection: sa.Connection, delivery: Delivery) -> None:
    raises = delivery.pending.raises if delivery.pending else {}
    upsert(connection, raised, [{"key": key, "day": delivery.day, "times": times} for key, times in raises.items()])
    delete_in(connection, posts.c.key, [post.key for post in posts_of(connection, delivery.number) if not post.ts])
    connection.execute(deliveries.update().where(deliveries.c.number == delivery.number).values(pending=None))


def abandon_delivery(connection: sa.Connection, delivery: Delivery) -> None:
    """What it covered is due again. Only for one of which nothing was posted."""
    connection.execute(posts.delete().where(posts.c.delivery == delivery.number))
    connection.execute(deliveries.delete().where(deliveries.c.number == delivery.number))


def save_posts(connection: sa.Connection, saved: Sequence[Post]) -> None:
    rows = [{"key": p.key, "delivery": p.delivery, "position": p.position, "body": to_body(p)} for p in saved]
    upsert(connection, posts, rows)


def posts_of(connection: sa.Connection, delivery: int) -> list[Post]:
    return _posts(connection, posts.c.delivery == delivery)


def posted_since(connection: sa.Connection, day: date) -> list[Post]:
    """The messages of the digests of that day and later, oldest first."""
    recent = sa.select(deliveries.c.number).where(deliveries.c.day >= day)
    return [post for post in _posts(connection, posts.c.delivery.in_(recent)) if post.ts]


def all_raised(connection: sa.Connection) -> dict[str, Raised]:
    return {row.key: Raised(row.day, row.times) for row in connection.execute(raised.select())}


def _posts(connection: sa.Connection, which: sa.ColumnElement[bool]) -> list[Post]:
    query = sa.select(posts.c.body).where(which).order_by(posts.c.delivery, posts.c.position)
    return [from_body(Post, body) for body in connection.scalars(query)]
