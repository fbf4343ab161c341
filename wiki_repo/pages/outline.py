"""What the rest of the wiki needs to know of a page, so that only touched pages' facts are ever loaded."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from nightwiki.model.claim import CLOSED
from nightwiki.model.fact import Conflict, Fact, Subject
from nightwiki.model.people import name_key

HALF_LIFE_DAYS = 30
MOST_TIES = 30
_PROPER_NAME = re.compile(r"\b[A-Z][\w-]+(?: [A-Z0-9][\w-]*){0,3}")


@dataclass(frozen=True, slots=True)
class Outline:
    subject: Subject
    filed: int = 0
    """How many facts are filed under it, whatever their state. With none it has no notes."""
    facts: int = 0
    work: int = 0
    conflicts: int = 0
    updated: datetime | None = None
    """When a standing fact was last said."""
    people: dict[str, list[str]] = field(default_factory=dict)
    """The ids of the standing facts that name each person."""
    places: dict[str, int] = field(default_factory=dict)
    names: dict[str, int] = field(default_factory=dict)
    """Proper names in its statements, which may be other subjects."""
    named: int = 0
    """For a person, how many facts on other pages name them."""
    setting: str = ""
    """A fingerprint of what it took from other pages."""
    files: tuple[str, ...] = ()


def outline_of(subject: Subject, facts: Sequence[Fact], conflicts: Sequence[Conflict]) -> Outline:
    live = [fact for fact in facts if stands(fact)]
    people: dict[str, list[str]] = defaultdict(list)
    for fact in live:
        for name in people_in(fact):
            people[name].append(fact.id)
    places = Counter(place for fact in live for place in sorted({c.place for c in fact.citations if c.place}))
    names = Counter(name_key(name) for fact in live for name in _PROPER_NAME.findall(fact.statement))
    return Outline(
        subject,
        filed=len(facts),
        facts=sum(not fact.work for fact in live),
        work=sum(bool(fact.work) for fact in live),
        conflicts=len(conflicts),
        updated=max((fact.reinforced for fact in live), default=None),
        people=dict(people),
        places=dict(places.most_common(MOST_TIES)),
        names=dict(names.most_common(MOST_TIES)),
    )


def stands(fact: Fact) -> bool:
    return fact.status != "withdrawn" and not (fact.lapsed or (fact.work and fact.answers[0].value == CLOSED))


def people_in(fact: Fact) -> list[str]:
    names = [answer.value.text for answer in fact.answers if answer.value.type == "person"]
    owners = [fact.work.owner] if fact.work and fact.work.owner else []
    return [name for name in dict.fromkeys([*names, *owners]) if name_key(name)]


def weight(count: int, last: datetime | None) -> float:
    """Orders as a count that halves every month would, on whatever day it is asked."""
    return math.log2(max(count, 1)) + (last.timestamp() / 86_400 / HALF_LIFE_DAYS if last else -math.inf)
