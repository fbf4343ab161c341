"""How much a line matters. Its kind decides most; the rest orders lines of one kind."""

from datetime import datetime

from nightwiki.digest.morning import Morning
from nightwiki.digest.wording import day_in
from nightwiki.model.fact import Fact

DISPUTED, STALE, BLOCKER, CHANGED, OVERDUE, RESOLVED, DECIDED, TICKETS, REQUEST, NOTED = range(100, 0, -10)
REPEAT_COSTS = 35
"""So that a reminder gives way to a change."""
SOON_DAYS = 30


def weight(morning: Morning, fact: Fact | None, happened: datetime) -> float:
    """Below 10: more for what many records say, for a day that is near, and for what is recent."""
    recent = 3 / (1 + max(0, morning.age(happened)) / 7)
    if fact is None:
        return recent
    days = filter(None, (day_in(answer.value) for answer in fact.answers))
    near = any(0 <= (day - morning.today).days <= SOON_DAYS for day in days)
    typed = fact.answers[0].value.type in {"date", "number", "person", "version", "time"}
    return recent + min(fact.mentions - 1, 3) + 2 * near + typed
