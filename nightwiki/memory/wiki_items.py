"""The team's facts and passages as items, marked where they are disputed or stale."""

import re
from collections.abc import Mapping, Sequence
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from nightwiki.ledger.facts import load_subjects, open_conflicts
from nightwiki.ledger.retrievals import load_usefulness
from nightwiki.memory.access import Access
from nightwiki.memory.items import MISLED, Item, credit, record_name
from nightwiki.memory.outcomes import merit
from nightwiki.model.entry import Usefulness
from nightwiki.model.fact import Conflict, Fact, Subject
from nightwiki.queries.filters import Filters
from nightwiki.queries.results import Result
from nightwiki.queries.search import search
from nightwiki.reading.local.words import stem

_WORD = re.compile(r"\w+(?:[.,]\d+)*")
_GLUE = frozenset({"a", "an", "the", "is", "are", "of", "for", "our"})
_STEP = 0.08
"""The relevance between two neighbours in a ranking, so that merit moves a fact by a few places."""


def search_wiki(access: Access, text: str, limit: int, filters: Filters) -> list[Item]:
    if not access.reads_wiki:
        return []
    results, zone = search(access.home, text, limit, filters), access.home.settings.zone
    facts = [result.fact for result in results if result.kind == "fact" and result.fact]
    with access.home.ledger.read() as connection:
        uses = load_usefulness(connection, [fact.id for fact in facts])
        ranked = sorted(enumerate(facts), key=lambda pair: pair[0] * _STEP - merit(uses[pair[1].id]))
        items = fact_items(connection, [fact for _, fact in ranked], zone)
    return items + [_passage_item(result, zone) for result in results if result.kind == "passage"]


def known_as(access: Access, text: str) -> str | None:
    """The id of the current fact that says just this. A copy of it would go stale when the fact changes."""
    said = _substance(text)
    facts = search_wiki(access, text, 4, Filters(type="fact")) if len(said) > 1 else []
    return next(
        (
            fact.id
            for fact in facts
            if said in map(_substance, (fact.text, fact.text.partition(": ")[2])) and not fact.warning
        ),
        None,
    )


def _substance(text: str) -> list[str]:
    return [stem(word) for word in _WORD.findall(text.casefold().replace("'s", "")) if word not in _GLUE]


def fact_items(connection: sa.Connection, facts: Sequence[Fact], zone: ZoneInfo) -> list[Item]:
    if not facts:
        return []
    ids = [fact.id for fact in facts]
    conflicts = {conflict.fact: conflict for conflict in open_conflicts(connection, ids)}
    subjects, uses = load_subjects(connection), load_usefulness(connection, ids)
    return [_fact_item(fact, conflicts.get(fact.id), subjects, uses[fact.id], zone) for fact in facts]


def _fact_item(
    fact: Fact, conflict: Conflict | None, subjects: Mapping[str, Subject], use: Usefulness, zone: ZoneInfo
) -> Item:
    warnings = ["withdrawn: it no longer holds"] if fact.status == "withdrawn" else []
    warnings += [_trouble(conflict, zone)] if conflict else []
    warnings += [MISLED] if use.flagged else []
    subject = subjects[fact.subject].name if fact.subject in subjects else fact.subject
    text = f"{subject}: {fact.statement}"
    if fact.work:
        text += f" [{fact.work.kind}, {'expired' if fact.lapsed else fact.value}]"
    origin = credit(fact.citations[0], zone) if fact.citations else ""
    return Item(fact.id, "fact", "shared", text, origin, "; ".join(warnings))


def _trouble(conflict: Conflict, zone: ZoneInfo) -> str:
    if conflict.kind == "stale":
        old = (f"{side.citations[0].place} still says {side.value.text}" for side in conflict.sides if side.outdated)
        return f"this is current, but a source is stale ({conflict.id}): {'; '.join(old)}"
    sides = (f"{side.value.text} ({credit(side.citations[0], zone)})" for side in conflict.sides[:4])
    return f"disputed ({conflict.id}), so ask before you rely on it: {' against '.join(sides)}"


def _passage_item(result: Result, zone: ZoneInfo) -> Item:
    citation = result.citations[0]
    return Item(record_name(citation), "passage", "shared", result.text, credit(citation, zone), result.warning)
