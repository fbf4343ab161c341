"""Marking the facts and passages that are not simply true."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

import sqlalchemy as sa

from nightwiki.ledger.bodies import from_body
from nightwiki.ledger.facts import load_facts
from nightwiki.ledger.schema import claims, conflicts
from nightwiki.ledger.statements import select_in
from nightwiki.model.claim import CLOSED, Citation, Claim
from nightwiki.model.fact import Answer, Fact
from nightwiki.model.topic import Placement
from nightwiki.model.value import Value
from nightwiki.queries.results import Caution, CautionKind
from nightwiki.queries.snippets import overlap
from nightwiki.reading.local.words import content_words, stem
from nightwiki.values import Clock, find_values, same_value

_PLACED = sa.select(claims.c.fact, claims.c.body, claims.c.placement).where(claims.c.fact.is_not(None))


class Standing:
    """How some facts stand now, with those that some passages speak of."""

    def __init__(self, connection: sa.Connection, ids: Iterable[str], passages: Collection[Citation]) -> None:
        self._connection = connection
        live = [each for each in self._placed({passage.record for passage in passages}) if each[1].until is None]
        self._claims = {
            passage: [
                (fact, claim, placement)
                for fact, claim, placement in live
                if claim.citation.record == passage.record and overlap(claim.citation.quote, passage.quote)
            ]
            for passage in passages
        }
        self.facts = load_facts(connection, {*ids, *(each[0] for found in self._claims.values() for each in found)})
        # Asked for the open ones, SQLite would go through them all.
        query = sa.select(conflicts.c.fact, conflicts.c.id, conflicts.c.open)
        rows = select_in(connection, query, conflicts.c.fact, self.facts)
        self._conflicts: dict[str, str] = {fact: conflict for fact, conflict, is_open in rows if is_open}

    def spoken_of(self, passage: Citation) -> list[Fact]:
        return [self.facts[fact] for fact, _, _ in self._claims[passage] if fact in self.facts]

    def of_fact(self, fact: Fact) -> tuple[Caution, ...]:
        kind = _trouble(fact) or ("stale" if fact.id in self._conflicts else None)
        return (self._caution(kind, fact),) if kind else ()

    def of_passage(self, passage: Citation) -> tuple[Caution, ...]:
        kinds: dict[str, CautionKind | None] = {}
        for name, claim, placement in self._claims[passage]:
            # One that gives the old answer and the new one is the news of the change.
            if name in self.facts and kinds.get(name, "replaced") == "replaced":
                fact = self.facts[name]
                kinds[name] = _trouble(fact) if self._stands(claim, placement, fact) else "replaced"
        return tuple(self._caution(kind, self.facts[name]) for name, kind in kinds.items() if kind)

    def of_echoes(self, passage: Citation, clock: Clock, nearby: Iterable[Fact]) -> tuple[Caution, ...]:
        """A passage in which the reader saw no claim may still repeat the old answer of a `nearby` fact."""
        kinds = ((fact, _echo(passage, clock, fact)) for fact in (() if self._claims[passage] else nearby))
        return tuple(replace(self._caution(kind, fact), certain=False) for fact, kind in kinds if kind)

    def _caution(self, kind: CautionKind, fact: Fact) -> Caution:
        return Caution(kind, fact.id, fact.statement, self._conflicts.get(fact.id))

    def _stands(self, claim: Claim, placement: Placement, fact: Fact) -> bool:
        if fact.work or fact.status == "withdrawn" or _is_cited(claim, fact):
            return True
        if claim.says.value.type != "yes-no" and any(claim.says.value == each.value for each in fact.answers):
            return True
        # A fact cites only a few of its claims, and only the judge knows which others give the same answer.
        cited = self._placed({answer.citations[0].record for answer in fact.answers}, claims.c.fact == fact.id)
        return placement.answer in {placed.answer for _, other, placed in cited if _is_cited(other, fact)}

    def _placed(self, records: Iterable[str], *only: sa.ColumnElement[bool]) -> Iterator[tuple[str, Claim, Placement]]:
        for fact, body, placed in select_in(self._connection, _PLACED.where(*only), claims.c.record, records):
            if (placement := from_body(Placement, placed)).role != "aside":
                yield fact, from_body(Claim, body), placement


def _is_cited(claim: Claim, by: Fact | Answer) -> bool:
    return any((each.record, each.quote) == (claim.citation.record, claim.citation.quote) for each in by.citations)


def _trouble(fact: Fact) -> CautionKind | None:
    if fact.status != "current":
        return fact.status
    if fact.work and fact.answers[0].value == CLOSED:
        return "closed"
    return "expired" if fact.lapsed else None


def _echo(passage: Citation, clock: Clock, fact: Fact) -> CautionKind | None:
    if fact.work or not (fact.replaced or fact.status == "disputed"):
        return None
    text = passage.quote
    # A reply that accepted an answer is cited with it, and has no claim of its own.
    if _supports(passage, fact.answers):
        return _trouble(fact)
    if _supports(passage, fact.replaced):
        return "replaced"
    values = (answer.value.text for answer in (*fact.answers, *fact.replaced))
    about = _stems(fact.question) - _stems(" ".join([fact.subject, *values]))
    if len(about & _stems(text)) < max(1, len(about) / 2):
        return None
    typed = _values(text, clock)
    if any(_gives(text, typed, answer.value) for answer in fact.answers):
        return _trouble(fact)
    return "replaced" if any(_gives(text, typed, answer.value) for answer in fact.replaced) else None


def _supports(passage: Citation, answers: Iterable[Answer]) -> bool:
    return any(c.record == passage.record and overlap(c.quote, passage.quote) for a in answers for c in a.citations)


def _gives(text: str, typed: Iterable[Value], value: Value) -> bool:
    if value.type in ("person", "choice", "text"):
        return bool(re.search(rf"(?<!\w){re.escape(value.text)}(?!\w)", text, re.IGNORECASE))
    # "April" is a looser way to say both the old day and the new one.
    return any(each.key == value.key if value.type == "date" else same_value(each, value) for each in typed)


@lru_cache(maxsize=256)
def _values(text: str, clock: Clock) -> tuple[Value, ...]:
    return tuple(found.value for found in find_values(text, clock))


@lru_cache(maxsize=256)
def _stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, content_words(text)))
