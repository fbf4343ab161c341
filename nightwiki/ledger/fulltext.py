"""Full-text search, which each database spells in its own way."""

import re
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

_WORD = re.compile(r"[^\W_]+")
_COMMON = re.compile(
    "a|an|and|are|as|at|be|by|can|could|did|do|does|for|from|has|have|how|i|in|is|it|its|many|much|must|of|on|or|our|s"
    "|should|that|the|their|there|this|to|was|we|were|what|when|where|which|who|whom|whose|why|will|with|would"
)
MOST_TERMS = 24
FEW_ENTRIES, MANY_ENTRIES = 20, 2000

_SQLITE = """
    SELECT e.id, e.holder, e.record, e.context, e.text, -bm25(search_index, 0.5, 1.0) AS score
    FROM search_index JOIN search_entries e ON e.id = search_index.rowid
    WHERE search_index MATCH :terms AND e.scope = 'shared' AND (e.record IS NULL) = :facts
        AND +search_index.rowid IN (SELECT rowid FROM search_index(:rare))
    ORDER BY score DESC, e.id LIMIT :most
"""
# PostgreSQL's rank does not know that a rare word says more than a common one, so each term is weighed as in BM25.
_POSTGRES = """
    WITH terms AS (SELECT DISTINCT plainto_tsquery('words', searchable(term)) AS term FROM unnest(:terms) AS term),
    hits AS (
        SELECT e.id, e.scope = 'shared' AND (e.record IS NULL) = :facts AS wanted,
            ts_rank('{0, 0, 0.5, 1}', e.words, term, 1) AS weight, count(*) OVER (PARTITION BY term) AS holders
        FROM terms JOIN search_entries e ON e.words @@ term
    ),
    best AS (
        SELECT id, sum(weight * ln(1 + (total - holders + 0.5) / (holders + 0.5))) AS score
        FROM hits, (SELECT count(*)::float AS total FROM search_entries) AS everything
        WHERE wanted GROUP BY id ORDER BY score DESC, id LIMIT :most
    )
    SELECT id, e.holder, e.record, e.context, e.text, score
    FROM best JOIN search_entries e USING (id) ORDER BY score DESC, id
"""


def search_terms(text: str) -> list[str]:
    """Only letters and digits, so that nothing a person types is taken for query syntax."""
    words = list(dict.fromkeys(_WORD.findall(text.lower())))
    return ([word for word in words if not _COMMON.fullmatch(word)] or words)[:MOST_TERMS]


def matching(connection: sa.Connection, terms: Sequence[str], *, facts: bool, limit: int) -> Sequence[Any]:
    """The entries of facts, or of passages, that hold any of the terms, best first."""
    if connection.dialect.name == "postgresql":
        return connection.execute(sa.text(_POSTGRES), {"terms": list(terms), "facts": facts, "most": limit}).all()
    quoted = [f'"{term}"' for term in terms]
    given = {"terms": " OR ".join(quoted), "rare": " OR ".join(_rarest(connection, quoted))}
    return connection.execute(sa.text(_SQLITE), given | {"facts": facts, "most": limit}).all()


def _rarest(connection: sa.Connection, terms: Sequence[str]) -> list[str]:
    """Scoring is slow. Once the rarer terms find a few entries, common ones add to a score and find no more."""
    count = sa.text("SELECT count(*) FROM search_index(:term)")
    chosen, found = [], 0
    for entries, term in sorted((connection.scalar(count, {"term": term}), term) for term in terms):
        if found < FEW_ENTRIES or found + entries <= MANY_ENTRIES:
            chosen.append(term)
            found += entries
    return chosen
