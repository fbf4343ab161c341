"""Open work that nobody speaks of lapses, since it is often finished where no source shows it."""

from datetime import date, tzinfo

from nightwiki.model.claim import OPEN
from nightwiki.model.fact import Fact

EXPIRY_DAYS = {"blocker": 21, "commitment": 14, "request": 10}
"""Counted from when it was last spoken of, or from its due day if that is later."""


def is_open(fact: Fact, today: date, zone: tzinfo) -> bool:
    """Whether it is work that has neither been closed nor expired."""
    if fact.work is None or fact.answers[0].value != OPEN:
        return False
    last = max(filter(None, (fact.reinforced.astimezone(zone).date(), fact.work.due)))
    return (today - last).days <= EXPIRY_DAYS[fact.work.kind]
