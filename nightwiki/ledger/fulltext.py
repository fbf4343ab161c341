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

_SQLITE = """
    SELECT e.id, e.holder, e.record, e.context, e.text, -bm25(search_index, 0.5, 1.0) AS score
    FROM search_index JOIN search_entries e ON e.id = search_index.rowid
    WHERE search_index MATCH :terms AND e.scope = 'shared' AND (e.record IS NULL) = :facts
    ORDER BY score DESC, e.id LIMIT :most
"""


def search_terms(text: str) -> list[str]:
    """Only letters and digits, so that nothing a person types is taken for query syntax."""
    words = list(dict.fromkeys(_WORD.findall(text.lower())))
    return ([word for word in words if not _COMMON.fullmatch(word)] or words)[:MOST_TERMS]


def matching(connection: sa.Connection, terms: Sequence[str], *, facts: bool, limit: int) -> Sequence[Any]:
    """The entries of facts, or of passages, that hold any of the terms, best first."""
    given = {"terms": " OR ".join(f'"{term}"' for term in terms), "facts": facts, "most": limit}
    return connection.execute(sa.text(_SQLITE), given).all()
