"""Full-text search, which each database spells in its own way."""

import re
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from nightwiki.ledger.schema import search_entries as entries
from nightwiki.model.record import SHARED

_WORD = re.compile(r"[^\W_]+")
_COMMON = re.compile(
    "a|an|and|are|as|at|be|by|can|could|did|do|does|for|from|has|have|how|i|in|is|it|its|many|much|must|of|on|or|our|s"
    "|should|that|the|their|there|this|to|was|we|were|what|when|where|which|who|whom|whose|why|will|with|would"
)
MOST_TERMS = 24
FEW_ENTRIES, MANY_ENTRIES = 20, 2000

Condition = sa.ColumnElement[bool]
_ENTRY = (entries.c.id, entries.c.holder, entries.c.record, entries.c.context, entries.c.text)
_INDEX = sa.table("search_index", sa.column("rowid"), sa.column("search_index"))
_WORDS = sa.literal_column("search_entries.words", sa.Text)
_CONFIGURATION = sa.literal_column("'words'", sa.Text)


def search_terms(text: str) -> list[str]:
    """Only letters and digits, so that nothing a person types is taken for query syntax."""
    words = list(dict.fromkeys(_WORD.findall(text.lower())))
    return ([word for word in words if not _COMMON.fullmatch(word)] or words)[:MOST_TERMS]


def matching(
    connection: sa.Connection, terms: Sequence[str], *, facts: bool, limit: int, only: Sequence[Condition] = ()
) -> Sequence[Any]:
    """The entries of facts, or of passages, that hold any of the terms, best first."""
    wanted = sa.and_(entries.c.scope == SHARED, entries.c.record.is_(None) == facts, *only)
    if connection.dialect.name == "postgresql":
        return connection.execute(_on_postgres(terms, wanted, limit)).all()
    rare = _rarest(connection, terms)
    found = connection.execute(_on_sqlite(terms, rare, wanted, limit)).all()
    if only and len(found) < FEW_ENTRIES and len(rare) < len(terms):
        found = connection.execute(_on_sqlite(terms, terms, wanted, limit)).all()
    return found


def naming(connection: sa.Connection, names: Sequence[str]) -> Condition:
    """Whether an entry holds one of these names."""
    phrases = [phrase for name in names if (phrase := " ".join(_WORD.findall(name)))]
    if phrases and connection.dialect.name != "postgresql":
        return entries.c.id.in_(_holding(phrases))
    held = (_WORDS.bool_op("@@")(sa.func.phraseto_tsquery(_CONFIGURATION, sa.func.searchable(p))) for p in phrases)
    return sa.or_(sa.false(), *held)


def _any_of(phrases: Sequence[str]) -> str:
    return " OR ".join(f'"{phrase}"' for phrase in phrases)


def _holding(phrases: Sequence[str]) -> sa.Select[Any]:
    return sa.select(sa.func.search_index(_any_of(phrases)).table_valued("rowid").c.rowid)


def _on_sqlite(terms: Sequence[str], rare: Sequence[str], wanted: Condition, limit: int) -> sa.Select[*tuple[Any, ...]]:
    score = sa.literal_column("-bm25(search_index, 0.5, 1.0)", sa.Float).label("score")
    # The signs keep SQLite from running the match again for each row.
    row = sa.literal_column("+search_index.rowid", sa.Integer)
    query = sa.select(*_ENTRY, score).select_from(_INDEX).join(entries, entries.c.id == row)
    among = [row.in_(_holding(rare))] if len(rare) < len(terms) else []
    query = query.where(_INDEX.c.search_index.match(_any_of(terms)), *among, wanted)
    return query.order_by(score.desc(), entries.c.id).limit(limit)


def _on_postgres(terms: Sequence[str], wanted: Condition, limit: int) -> sa.Select[*tuple[Any, ...]]:
    """PostgreSQL's rank does not know that a rare word says more than a common one, so terms are weighed as in BM25."""
    parsed = sa.text("SELECT DISTINCT plainto_tsquery('words', searchable(term)) AS term FROM unnest(:terms) AS term")
    asked = parsed.bindparams(sa.bindparam("terms", list(terms), sa.ARRAY(sa.Text))).columns(sa.column("term")).cte()
    term = asked.c.term
    weight = sa.func.ts_rank(sa.literal_column("'{0, 0, 0.5, 1}'"), _WORDS, term, 1).label("weight")
    holders = sa.func.count().over(partition_by=term).label("holders")
    holding = asked.join(entries, _WORDS.bool_op("@@")(term))
    hits = sa.select(entries.c.id, wanted.label("wanted"), weight, holders).select_from(holding).cte()
    total = sa.select(sa.func.count()).select_from(entries).scalar_subquery()
    score = sa.func.sum(hits.c.weight * sa.func.ln((total + 1.0) / (hits.c.holders + 0.5))).label("score")
    best = sa.select(hits.c.id, score).where(hits.c.wanted).group_by(hits.c.id).order_by(score.desc(), hits.c.id)
    top = best.limit(limit).subquery()
    return sa.select(*_ENTRY, top.c.score).join(top, top.c.id == entries.c.id).order_by(top.c.score.desc(), top.c.id)


def _rarest(connection: sa.Connection, terms: Sequence[str]) -> list[str]:
    """Scoring is slow. Once the rarer terms find a few entries, common ones add to a score and find no more."""
    count = sa.text("SELECT count(*) FROM search_index(:term)")
    chosen, found = [], 0
    for holders, term in sorted((connection.scalar(count, {"term": _any_of([term])}), term) for term in terms):
        if found < FEW_ENTRIES or found + holders <= MANY_ENTRIES:
            chosen.append(term)
            found += holders
    return chosen
