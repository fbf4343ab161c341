"""Whether a ruling still means what its author saw. Each check raises `UsageError`, in words fit to post."""

import re
from collections.abc import Sequence
from datetime import date, timedelta

import sqlalchemy as sa

from nightwiki.digest.conflicts import MOST_SIDES, shown_side
from nightwiki.errors import UsageError
from nightwiki.ledger import schema
from nightwiki.ledger.bodies import from_body
from nightwiki.ledger.deliveries import ShownSide
from nightwiki.model.change import Change
from nightwiki.model.fact import Conflict, Fact
from nightwiki.model.people import Roster, name_key
from nightwiki.values import Clock, find_values, make_value

SNOOZE_DAYS = 7
_PERIOD = re.compile(r"(?:for )?(an?|[0-9]{1,3}) ?(d|days?|w|weeks?|months?)", re.IGNORECASE)
_DAYS = {"d": 1, "w": 7, "m": 30}
_STATES = {"done", "closed", "finished", "unblocked", "resolved", "open"}


def same_sides(conflict: Conflict, shown: Sequence[ShownSide]) -> list[int]:
    """For each side that was shown, its number now."""
    now = [shown_side(side) for side in conflict.sides[:MOST_SIDES]]
    values = [side.value for side in now]
    if sorted(values) != sorted(side.value for side in shown):
        sides = "; ".join(side.value.text for side in conflict.sides[:MOST_SIDES])
        raise UsageError(f"The sides of {conflict.id} have changed since that message. They are now: {sides}.")
    return [1 + (now.index(side) if side in now else values.index(side.value)) for side in shown]


def require_unchanged(connection: sa.Connection, fact: Fact, delivery: int) -> None:
    """A ruling on an old line must not overturn a newer answer."""
    changes, deliveries = schema.changes.c, schema.deliveries.c
    covered = sa.select(deliveries.sequence).where(deliveries.number == delivery).scalar_subquery()
    query = sa.select(changes.body).where(changes.fact == fact.id, changes.sequence <= covered)
    body = connection.scalar(query.order_by(changes.sequence.desc()).limit(1))
    then = from_body(Change, body).fact.answers if body else ()
    if {answer.value.key for answer in then} != {answer.value.key for answer in fact.answers}:
        raise UsageError(f"{fact.id} has changed since this digest. It now says: {fact.statement}")


def is_only_a_value(fact: Fact, words: str, clock: Clock, roster: Roster) -> bool:
    """Whether words that follow an id can be nothing but an answer: "17 April", and not "not before 17 April"."""
    key, values = name_key(words), [answer.value for answer in (*fact.answers, *fact.replaced)]
    types = {value.type for value in values}
    if fact.work:
        return key in _STATES
    if key in {name_key(value.text) for value in values} or ("yes-no" in types and key in {"yes", "no"}):
        return True
    if "person" in types:
        return words.startswith("@") or any(name_key(a) == key for p in roster.named_in(words) for a in p.aliases)
    if types & {"number", "version"} and re.fullmatch(r"[0-9][0-9.,]*", words):
        return True
    return any(f.end - f.start == len(words) and f.value.type in types for f in find_values(words, clock))


def snoozed_until(words: str, clock: Clock) -> date:
    if period := _PERIOD.fullmatch(words or f"{SNOOZE_DAYS} days"):
        count = int(period[1]) if period[1].isdigit() else 1
        return clock.now.date() + timedelta(count * _DAYS[period[2][0].lower()])
    value = make_value("date", words, clock)
    try:
        return date.fromisoformat(value.key if value else "")
    except ValueError:
        raise UsageError('To snooze, give a length or a day, such as "2 weeks" or "until 17 April".') from None
