"""A knowledge page: what a colleague would want to know of one subject, at a readable length."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from nightwiki.model.fact import Conflict, Fact, Subject
from nightwiki.reconciling.subjects import is_narrower
from wiki_repo.pages.atlas import Setting
from wiki_repo.pages.conflicts import by_urgency
from wiki_repo.pages.outline import people_in, stands, weight
from wiki_repo.pages.paths import CONFLICTS, notes_path
from wiki_repo.pages.sheet import Sheet, Style

T = TypeVar("T")
MOST_CONFLICTS = 8
MOST_FACTS = 50
MOST_IN_SECTION = 15
UNGROUPED = 10
LEAST_IN_GROUP = 3
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|[Mm]ine|me)\b(?!/)|\bi['’ ]")
_WORK_ORDER = ("blocker", "request", "commitment")


@dataclass(frozen=True)
class Section(Generic[T]):
    shown: Sequence[T]
    more: int


def knowledge_page(
    subject: Subject, facts: Sequence[Fact], conflicts: Sequence[Conflict], setting: Setting, style: Style
) -> str:
    """`facts` are those filed under the subject and, for a person, those that name them."""
    live = sorted(filter(stands, facts), key=lambda fact: (-weight(fact.mentions, fact.reinforced), int(fact.id[1:])))
    settled = [fact for fact in live if fact.status == "current" and not fact.work]
    owners, rest = _divide(settled, lambda fact: bool(people_in(fact)))
    decisions, plain = _divide(rest, lambda fact: fact.answers[0].stance != "states" and not fact.replaced)
    changed = [fact for fact in settled if fact.replaced]
    current = _first(plain, MOST_FACTS)
    contexts = {fact.id: _context(fact, subject) for fact in live}
    updated = max((fact.reinforced for fact in live), default=None)
    return Sheet(subject.page, style).render(
        "knowledge",
        subject=subject,
        setting=setting,
        updated=updated and updated.astimezone(style.zone).date(),
        conflicts=_first(by_urgency(conflicts), MOST_CONFLICTS),
        current=current,
        groups=_grouped(current.shown, contexts),
        contexts=contexts,
        speakers={fact.id: _speaker(fact) for fact in settled},
        decisions=_first(_newest_first(decisions)),
        changed=_first(_newest_first(changed)),
        owners=_first(owners),
        work=_first(sorted((fact for fact in live if fact.work), key=_pressing)),
        notes=notes_path(subject.page) if any(fact.id not in setting.elsewhere for fact in facts) else None,
        all_conflicts=CONFLICTS,
    )


def _first(items: Sequence[T], most: int = MOST_IN_SECTION) -> Section[T]:
    return Section(items[:most], len(items[most:]))


def _divide(facts: Sequence[Fact], test: Callable[[Fact], bool]) -> tuple[list[Fact], list[Fact]]:
    return [fact for fact in facts if test(fact)], [fact for fact in facts if not test(fact)]


def _newest_first(facts: Sequence[Fact]) -> list[Fact]:
    return sorted(facts, key=lambda fact: fact.valid_from, reverse=True)


def _pressing(fact: Fact) -> tuple[int, float]:
    assert fact.work
    return _WORK_ORDER.index(fact.work.kind), -fact.reinforced.timestamp()


def _context(fact: Fact, subject: Subject) -> str:
    """What a short statement needs beside it: the part of the subject that it is about, or where it stands."""
    return fact.subject if is_narrower(fact.subject, subject) else next((c.place for c in fact.citations), "")


def _speaker(fact: Fact) -> str | None:
    """Who "I" is, where a statement keeps its author's words."""
    if not _FIRST_PERSON.search(fact.statement):
        return None
    return next((citation.author for citation in fact.citations if _FIRST_PERSON.search(citation.quote)), None)


def _grouped(facts: Sequence[Fact], contexts: Mapping[str, str]) -> list[tuple[str, Sequence[Fact]]]:
    """Dates first, then each context that has several facts. Groups, and facts within them, keep their rank."""
    dates, rest = _divide(facts, lambda fact: fact.answers[0].value.type == "date")
    sizes = Counter(contexts[fact.id] for fact in rest)
    grouped, other = _divide(rest, lambda fact: bool(contexts[fact.id]) and sizes[contexts[fact.id]] >= LEAST_IN_GROUP)
    by_context: dict[str, list[Fact]] = defaultdict(list)
    for fact in grouped:
        by_context[contexts[fact.id]].append(fact)
    groups = [(name, some) for name, some in (("Dates", dates), *by_context.items(), ("Other", other)) if some]
    return [*groups] if len(facts) > UNGROUPED and len(other) < len(facts) else [("", facts)]
