"""Search: facts first, then passages."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import sqlalchemy as sa

from nightwiki.home import Home
from nightwiki.ledger.facts import load_facts
from nightwiki.ledger.fulltext import matching, search_terms
from nightwiki.ledger.schema import claims, vectors
from nightwiki.ledger.statements import select_in
from nightwiki.ledger.versions import load_latest
from nightwiki.model.claim import MAX_QUOTE, Citation
from nightwiki.model.fact import Fact
from nightwiki.model.record import Record
from nightwiki.queries.shapes import Json, citation_json
from nightwiki.reading.embedding import Vectors, embedder
from nightwiki.reconciling.neighbours import SCALE, unpack

CANDIDATES = 60
CLOSE = 0.45
"""A fact this near in meaning is a result though it shares no word with the search."""
_CLAUSE = re.compile(r"(?:[^\n.!?]|[.!?](?=\S))+[.!?]*")


@dataclass(frozen=True)
class Result:
    kind: Literal["fact", "passage"]
    text: str
    citations: tuple[Citation, ...]
    fact: Fact | None = None


def search(home: Home, text: str, limit: int = 10) -> list[Result]:
    terms = search_terms(text)
    if not terms:
        return []
    most = max(CANDIDATES, limit)
    with home.ledger.read() as connection:
        worded = matching(connection, terms, facts=True, limit=most)
        entries = matching(connection, terms, facts=False, limit=most)
        stored = connection.execute(sa.select(vectors.c.claim, vectors.c.vector).where(~vectors.c.gone)).all()
        if not (worded or entries or stored):
            return []
        model = embedder(home.embeddings)
        wanted = model.embed([text])[0]
        near = _near_facts(connection, stored, wanted, most)
        facts = load_facts(connection, {*near, *(entry.holder for entry in worded)})
        records = load_latest(connection, {entry.record for entry in entries})

    standing = [fact for fact in facts.values() if fact.status != "withdrawn"]
    said = model.embed([f"{fact.subject}: {fact.statement}" for fact in standing]) @ wanted
    words = _relative({entry.holder: entry.score for entry in worded})
    scored = [
        (0.7 * meaning + 0.3 * words.get(fact.id, 0) - 0.1 * bool(fact.work), meaning, fact)
        for fact, cosine in zip(standing, said.tolist(), strict=True)
        for meaning in [max(cosine, near.get(fact.id, 0))]
    ]
    scored.sort(key=lambda row: (-row[0], row[2].id))
    # Facts come first, so weak ones must not crowd out the passage that has the answer.
    bar = max(0.35, 0.75 * scored[0][0]) if scored else 0
    chosen = [fact for score, meaning, fact in scored if score >= bar and (fact.id in words or meaning >= CLOSE)]
    results = [Result("fact", fact.statement, fact.citations, fact) for fact in chosen[: limit - limit // 3]]

    found = [(entry, _best_clause(entry.text, terms)) for entry in entries if entry.record in records]
    cosines = model.embed([f"{entry.context}: {clause}" for entry, clause in found]) @ wanted
    words = _relative({entry.id: entry.score for entry in entries})
    shown = [citation for result in results for citation in result.citations]
    ranked = sorted(
        zip(found, cosines.tolist(), strict=True), key=lambda row: -(0.7 * row[1] + 0.3 * words[row[0][0].id])
    )
    for (entry, clause), _ in ranked:
        if not any(c.record == entry.record and (c.quote in clause or clause in c.quote) for c in shown):
            results.append(Result("passage", clause, (_cite(records[entry.record], clause),)))
    spare = [Result("fact", fact.statement, fact.citations, fact) for fact in chosen[limit - limit // 3 :]]
    return sorted((results + spare)[:limit], key=lambda result: result.kind != "fact")


def result_json(result: Result) -> Json:
    about = {"id": result.fact.id, "status": result.fact.status} if result.fact else {}
    return {"kind": result.kind, "text": result.text, **about, "citations": list(map(citation_json, result.citations))}


def _near_facts(connection: sa.Connection, stored: Sequence[Any], wanted: Vectors, most: int) -> dict[str, float]:
    cosines = unpack([vector for _, vector in stored]) @ wanted / SCALE
    best = {stored[row][0]: float(cosines[row]) for row in cosines.argsort()[-most:].tolist()}
    near: dict[str, float] = defaultdict(float)
    query = sa.select(claims.c.id, claims.c.fact).where(claims.c.fact.is_not(None))
    for claim, fact in select_in(connection, query, claims.c.id, best):
        near[fact] = max(near[fact], best[claim])
    return near


def _relative(scores: dict[Any, float]) -> dict[Any, float]:
    top = max(scores.values(), default=0) or 1
    return {name: score / top for name, score in scores.items()}


def _best_clause(text: str, terms: Sequence[str]) -> str:
    stems = [term[: max(4, len(term) - 3)] for term in terms]
    clauses: list[str] = [clause.strip()[:MAX_QUOTE] for clause in _CLAUSE.findall(text)] if len(text) > 200 else []
    return max(clauses or [text.strip()[:MAX_QUOTE]], key=lambda c: sum(stem in c.casefold() for stem in stems))


def _cite(record: Record, quote: str) -> Citation:
    place = record.title or record.container or record.source
    return Citation(record.key, record.source, record.id, record.url, record.author, record.at, quote, place)
