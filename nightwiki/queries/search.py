"""Search: facts first, then passages. Only the search itself is embedded, so a running process answers at once."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, Literal

import sqlalchemy as sa

from nightwiki.home import Home
from nightwiki.ledger.facts import load_facts
from nightwiki.ledger.fulltext import matching, search_terms
from nightwiki.ledger.schema import claims, search_entries
from nightwiki.ledger.statements import batches
from nightwiki.ledger.versions import load_latest
from nightwiki.model.claim import MAX_QUOTE, Citation
from nightwiki.model.fact import Fact
from nightwiki.model.record import Record
from nightwiki.queries.filters import NO_FILTERS, Filters
from nightwiki.queries.meanings import near_facts, stored_vectors
from nightwiki.queries.narrowing import Narrowing
from nightwiki.queries.shapes import Json, citation_json
from nightwiki.reading.embedding import embedder

CANDIDATES = 60
SPARE = 15
"""Facts loaded beyond the limit, since some turn out to be withdrawn or open work."""
CLOSE = 0.45
"""A fact this near in meaning is a result though it shares no word with the search."""
IN_CONTEXT = 0.6
"""What a word counts for where it is only in a title, heading or channel."""
_CLAUSE = re.compile(r"(?:[^\n.!?]|[.!?](?=\S))+[.!?]*")


@dataclass(frozen=True)
class Result:
    kind: Literal["fact", "passage"]
    text: str
    citations: tuple[Citation, ...]
    fact: Fact | None = None


class _Words:
    """The words of a search, each weighed by how few of the candidates hold it."""

    def __init__(self, terms: Sequence[str], entries: Sequence[Any]) -> None:
        texts = [f"{entry.context} {entry.text}".casefold() for entry in entries]
        stems = [term[: max(4, len(term) - 3)] for term in terms]
        weights = {stem: math.log(2 + len(texts) / (1 + sum(stem in text for text in texts))) for stem in stems}
        self._shares = {stem: weight / sum(weights.values()) for stem, weight in weights.items()}

    def covered(self, text: str, context: str = "") -> float:
        """From 0 to 1."""
        text, context = text.casefold(), context.casefold()
        return sum(share * (stem in text or IN_CONTEXT * (stem in context)) for stem, share in self._shares.items())


def search(home: Home, text: str, limit: int = 10, filters: Filters = NO_FILTERS) -> list[Result]:
    terms = search_terms(text)
    most = max(CANDIDATES, limit)
    with home.ledger.read() as connection:
        narrowing = Narrowing(connection, home.settings, filters)
        if not terms:
            return []
        worded: Sequence[Any] = ()
        entries: Sequence[Any] = ()
        if narrowing.wants_facts:
            worded = matching(
                connection, terms, facts=True, limit=most, only=narrowing.of_facts(search_entries.c.holder)
            )
        if narrowing.wants_passages:
            entries = matching(connection, terms, facts=False, limit=most, only=narrowing.of_passages())
        words, ranks = _Words(terms, entries), _relative({entry.id: entry.score for entry in worded})
        by_words = {entry.holder: (ranks[entry.id] + words.covered(entry.text, entry.context)) / 2 for entry in worded}
        by_meaning: dict[str, float] = {}
        if narrowing.wants_facts and (pool := stored_vectors(connection)).ids:
            by_meaning = near_facts(
                connection,
                pool,
                embedder(home.embeddings).embed([text])[0],
                most,
                by_words,
                narrowing.of_facts(claims.c.fact),
            )
        facts = _facts(connection, by_words, by_meaning, limit, narrowing)
        # Facts come first, so they must leave room for the passage that has the answer.
        shown = facts[: max(1, limit // 2)]
        passages = list(islice(_passages(connection, entries, words, shown), limit - len(shown)))
    facts = facts[: limit - len(passages)]
    return facts + [passage for passage in passages if not _repeats(passage.citations[0].record, passage.text, facts)]


def result_json(result: Result) -> Json:
    about = {"id": result.fact.id, "status": result.fact.status} if result.fact else {}
    return {"kind": result.kind, "text": result.text, **about, "citations": list(map(citation_json, result.citations))}


def _facts(
    connection: sa.Connection,
    by_words: Mapping[str, float],
    by_meaning: Mapping[str, float],
    limit: int,
    narrowing: Narrowing,
) -> list[Result]:
    """Best first, without those that are far behind the best."""
    scores = {name: (by_meaning.get(name, 0) + by_words.get(name, 0)) / 2 for name in {*by_words, *by_meaning}}
    likely = sorted(scores, key=lambda name: (-scores[name], name))[: limit + SPARE]
    scored = []
    for name, fact in load_facts(connection, likely).items():
        score = scores[name] - 0.1 * bool(fact.work)
        if (
            fact.status != "withdrawn"
            and narrowing.admits(fact)
            and (score >= 0.35 or by_meaning.get(name, 0) >= CLOSE)
        ):
            scored.append((score, fact))
    scored.sort(key=lambda row: (-row[0], row[1].id))
    bar = 0.75 * scored[0][0] if scored else 0
    return [Result("fact", fact.statement, fact.citations, fact) for score, fact in scored if score >= bar]


def _passages(
    connection: sa.Connection, entries: Sequence[Any], words: _Words, shown: Sequence[Result]
) -> Iterator[Result]:
    """Best first. Records can be large, so they are loaded only as their turn comes."""
    ranks = _relative({entry.id: entry.score for entry in entries})
    scored = []
    for entry in entries:
        clause = max(_clauses(entry.text), key=words.covered)
        # A title or a question has the words of a search, and seldom its answer.
        handicap = 0.4 if entry.context.endswith(f" > {clause}") else 0.2 if clause.endswith("?") else 0
        if not _repeats(entry.record, clause, shown):
            score = (ranks[entry.id] + words.covered(clause, entry.context)) / 2 - handicap
            scored.append((score, entry.record, clause))
    for batch in batches(sorted(scored, key=lambda row: -row[0]), 10):
        records = load_latest(connection, {key for _, key, _ in batch})
        for _, key, clause in batch:
            if key in records:
                yield Result("passage", clause, (_cite(records[key], clause),))


def _repeats(record: str, clause: str, facts: Sequence[Result]) -> bool:
    return any(c.record == record and (c.quote in clause or clause in c.quote) for f in facts for c in f.citations)


def _relative(scores: dict[Any, float]) -> dict[Any, float]:
    top = max(scores.values(), default=0) or 1
    return {name: score / top for name, score in scores.items()}


def _clauses(text: str) -> list[str]:
    """A short line stays whole."""
    pieces = _CLAUSE.findall(text) if len(text) > 200 or "\n" in text else []
    return [piece.strip()[:MAX_QUOTE] for piece in pieces if piece.strip()] or [text.strip()[:MAX_QUOTE]]


def _cite(record: Record, quote: str) -> Citation:
    place = record.title or record.container or record.source
    return Citation(record.key, record.source, record.id, record.url, record.author, record.at, quote, place)
