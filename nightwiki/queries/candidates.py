"""What might answer a search: found by its words, by its meaning, or as a reply to what was."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from nightwiki.ledger.claims import load_claims
from nightwiki.ledger.fulltext import Query, matching
from nightwiki.ledger.schema import records, search_entries
from nightwiki.ledger.statements import select_in
from nightwiki.model.record import SHARED
from nightwiki.queries.meanings import Meanings
from nightwiki.queries.narrowing import Narrowing
from nightwiki.reading.units import Unit

NEAR_PASSAGES = 8
LEADS, REPLIES = 6, 3
"""After each of the best few messages, so many more are candidates."""
_ENTRIES = sa.select(*(search_entries.c[name] for name in ("id", "holder", "record", "context", "text"))).where(
    search_entries.c.scope == SHARED
)


@dataclass
class Candidate:
    """An entry of the index."""

    id: int
    holder: str
    record: str
    context: str
    text: str
    rank: float = 0
    """By the database's measure, where the best has 1."""
    cosines: dict[str, float] = field(default_factory=dict)
    """By the quote that is near in meaning."""
    before: list["Candidate"] = field(default_factory=list)
    """The messages that it follows."""
    after: "Candidate | None" = None
    kind: str = ""
    at: datetime | None = None

    @property
    def threaded(self) -> bool:
        return Unit.parse(self.holder).shape == "thread"


def gather(
    connection: sa.Connection, terms: Sequence[str], meanings: Meanings, narrowing: Narrowing, most: int
) -> tuple[list[Candidate], list[Candidate]]:
    """Facts, and passages."""
    of_facts, of_passages = narrowing.of_facts(search_entries.c.holder), narrowing.of_passages()
    kinds = None if narrowing.wants_facts and narrowing.wants_passages else narrowing.wants_facts
    is_fact = search_entries.c.record.is_(None)
    only = [*(~is_fact | each for each in of_facts), *(is_fact | each for each in of_passages)]
    worded = matching(connection, terms, facts=kinds, limit=most, only=only)
    found = [_candidate(row, row.score / (worded[0].score or 1)) for row in worded]
    facts = {each.holder: each for each in found if not each.record}
    passages = {each.id: each for each in found if each.record}
    near = meanings.nearest(most, narrowing.of_claims())
    if narrowing.wants_facts:
        cosines = {fact: cosine for _, fact, cosine in reversed(near) if fact}
        cosines |= meanings.of_facts([name for name in list(facts)[: most // 2] if name not in cosines])
        unseen = sorted(cosines.keys() - facts.keys())
        for row in select_in(connection, _ENTRIES, search_entries.c.holder, unseen):
            facts[row.holder] = _candidate(row)
        for name, fact in facts.items():
            fact.cosines[fact.text] = cosines.get(name, 0)
    if narrowing.wants_passages:
        wanted = _ENTRIES.where(*of_passages)
        loose = {claim: cosine for claim, fact, cosine in near if not (fact and narrowing.wants_facts)}
        _add_near(connection, wanted, passages, dict(list(loose.items())[:NEAR_PASSAGES]))
        _add_replies(connection, wanted, passages)
    return list(facts.values()), list(passages.values())


def _candidate(row: Any, rank: float = 0) -> Candidate:
    return Candidate(row.id, row.holder, row.record or "", row.context, row.text, rank)


def _add_near(connection: sa.Connection, wanted: Query, passages: dict[int, Candidate], near: dict[str, float]) -> None:
    """A claim that was too weak to make a fact still has a vector, and so leads to its passage."""
    claims = [claim for claim in load_claims(connection, near).values() if claim.until is None]
    for row in select_in(connection, wanted, search_entries.c.record, {claim.citation.record for claim in claims}):
        for claim in claims:
            if claim.citation.record == row.record and claim.citation.quote in row.text:
                cosines = passages.setdefault(row.id, _candidate(row)).cosines
                cosines[claim.citation.quote] = max(near[claim.id], cosines.get(claim.citation.quote, 0))


def _add_replies(connection: sa.Connection, wanted: Query, passages: dict[int, Candidate]) -> None:
    """An answer seldom repeats its question. The entries of a thread are stored together and in order."""
    leads = [each for each in passages.values() if each.rank][:LEADS]
    following = {lead.id + step: lead.holder for lead in leads for step in range(1, REPLIES + 1)}
    for row in select_in(connection, wanted, search_entries.c.id, following.keys() - passages.keys()):
        if row.holder == following[row.id] and Unit.parse(row.holder).shape != "document":
            passages[row.id] = _candidate(row)
    query = sa.select(records.c.key, records.c.kind, records.c.at)
    about = {row[0]: row for row in select_in(connection, query, records.c.key, {p.record for p in passages.values()})}
    for each in passages.values():
        if each.record in about:
            _, each.kind, each.at = about[each.record]
        if each.kind == "message":
            beside = [passages.get(each.id + step) for step in (*range(-REPLIES, 0), 1)]
            *before, each.after = [other if other and other.holder == each.holder else None for other in beside]
            each.before = list(filter(None, before))
