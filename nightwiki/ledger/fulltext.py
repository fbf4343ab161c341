"""Full-text search, which each database spells in its own way."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from itertools import accumulate
from typing import Any

import sqlalchemy as sa

from nightwiki.ledger.schema import search_entries as entries
from nightwiki.model.record import SHARED

_WORD = re.compile(r"[^\W_]+")
_COMMON = re.compile(
    "a|an|and|are|as|at|be|by|can|could|did|do|does|for|from|has|have|how|i|in|is|it|its|many|much|must|of|on|or|our|s"
    "|should|that|the|their|there|this|to|was|we|were|what|when|where|which|who|whom|whose|why|will|with|would|about"
)
MOST_TERMS = 24
FEW_ENTRIES, MANY_ENTRIES = 20, 600
MOST_COUNTED = 1000
"""PostgreSQL visits each row that it counts."""

Condition = sa.ColumnElement[bool]
Query = sa.Select[*tuple[Any, ...]]
Sieve = Sequence[tuple[str, Sequence[str]]]
"""An entry passes if it holds one of these terms, with one of that term's companions if it has any."""

_IS_FACT = entries.c.record.is_(None)
_INDEX = sa.table("search_index", sa.column("rowid"), sa.column("search_index"))
_WORDS = sa.literal_column("search_entries.words", sa.Text)
_CONFIGURATION = sa.literal_column("'words'", sa.Text)


def search_terms(text: str) -> list[str]:
    """Only letters and digits, so that nothing a person types is taken for query syntax."""
    words = list(dict.fromkeys(_WORD.findall(text.lower())))
    return ([word for word in words if not _COMMON.fullmatch(word)] or words)[:MOST_TERMS]


def matching(
    connection: sa.Connection, terms: Sequence[str], *, facts: bool | None, limit: int, only: Sequence[Condition] = ()
) -> Sequence[Any]:
    """The entries of facts, of passages, or `limit` of each, that hold any of the terms, best first."""
    postgres = connection.dialect.name == "postgresql"
    holders = (_count_on_postgres if postgres else _count_on_sqlite)(connection, terms)
    if not (counts := {term: count for term, count in zip(terms, holders, strict=True) if count}):
        return []
    wanted = [entries.c.scope == SHARED, *([] if facts is None else [_IS_FACT if facts else ~_IS_FACT]), *only]
    narrow = bool(only) or facts is not None
    most = None if narrow else limit * 6

    def best(sieve: Sieve) -> Sequence[Any]:
        scored = _on_postgres(connection, counts, sieve) if postgres else _on_sqlite(list(counts), sieve, most)
        return connection.execute(_best_of_each_kind(scored.where(*wanted), limit)).all()

    sieve = _sieve(counts, MANY_ENTRIES)
    found = best(sieve)
    if sieve and len(found) < (FEW_ENTRIES if narrow else 1):
        return best(())
    return found


def naming(connection: sa.Connection, names: Sequence[str]) -> Condition:
    """Whether an entry holds one of these names."""
    phrases = [phrase for name in names if (phrase := " ".join(_WORD.findall(name)))]
    if not phrases:
        return sa.false()
    if connection.dialect.name == "postgresql":
        return _WORDS.bool_op("@@")(_joined("||", map(_parsed, phrases)))
    return entries.c.id.in_(_holding(_any_of(phrases)))


def _sieve(counts: Mapping[str, int], many: int) -> Sieve:
    """Scoring is slow, so a common term alone finds nothing, and only adds to a score. Empty if none is common."""
    terms = sorted(counts, key=lambda term: (counts[term], term))
    rare = sum(total <= many for total in accumulate(counts[term] for term in terms))
    if rare == len(terms) or len(terms) == 1:
        return []
    paired = range(rare, min(rare + 2, len(terms) - 1))
    return [*((term, ()) for term in terms[:rare]), *((terms[place], terms[place + 1 :]) for place in paired)]


def _best_of_each_kind(scored: Query, limit: int) -> Query:
    every = scored.cte().prefix_with("MATERIALIZED")
    ranked = sa.select(every.c.id, every.c.score).order_by(every.c.score.desc(), every.c.id).limit(limit)
    kinds = (ranked.where(kind).subquery().select() for kind in (every.c.fact, ~every.c.fact))
    top = sa.union_all(*kinds).subquery()
    query = sa.select(entries.c.id, entries.c.holder, entries.c.record, entries.c.context, entries.c.text, top.c.score)
    return query.join(top, top.c.id == entries.c.id).order_by(top.c.score.desc(), top.c.id)


def _count_on_sqlite(connection: sa.Connection, terms: Sequence[str]) -> Sequence[int]:
    counts = ", ".join(["(SELECT count(*) FROM search_index(?))"] * len(terms))
    return connection.exec_driver_sql(f"SELECT {counts}", tuple(_any_of([term]) for term in terms)).one()


def _on_sqlite(terms: Sequence[str], sieve: Sieve, most: int | None) -> Query:
    """Looking up an entry costs as much as scoring it, so only the `most` best are."""
    score = sa.literal_column("-bm25(search_index, 0.5, 1.0)", sa.Float).label("score")
    # The sign keeps SQLite from running the match again for each row.
    row = sa.literal_column("+search_index.rowid", sa.Integer)
    query = sa.select(row.label("id"), score).where(_INDEX.c.search_index.match(_any_of(terms)))
    if sieve:
        passes = (f'("{term}" AND ({_any_of(others)}))' if others else f'"{term}"' for term, others in sieve)
        query = query.where(row.in_(_holding(" OR ".join(passes))))
    hits = (query.order_by(score.desc(), row).limit(most) if most else query).subquery()
    return sa.select(entries.c.id, _IS_FACT.label("fact"), hits.c.score).join(hits, hits.c.id == entries.c.id)


def _any_of(phrases: Sequence[str]) -> str:
    return " OR ".join(f'"{phrase}"' for phrase in phrases)


def _holding(match: str) -> sa.Select[Any]:
    return sa.select(sa.func.search_index(match).table_valued("rowid").c.rowid)


def _count_on_postgres(connection: sa.Connection, terms: Sequence[str]) -> Sequence[int]:
    counting = sa.text(
        """SELECT (SELECT count(*) FROM (
            SELECT FROM search_entries WHERE words @@ phraseto_tsquery('words', searchable(term)) LIMIT :most
        ) AS holders) FROM unnest(:terms) WITH ORDINALITY AS terms (term, place) ORDER BY place"""
    )
    return connection.scalars(counting, {"terms": list(terms), "most": MOST_COUNTED}).all()


def _on_postgres(connection: sa.Connection, counts: Mapping[str, int], sieve: Sieve) -> Query:
    """PostgreSQL's rank does not know that a rare word says more than a common one, so terms are weighed as in BM25."""
    total = connection.scalar(sa.select(sa.func.max(entries.c.id) - sa.func.min(entries.c.id) + 1)) or 0
    weights = sa.literal_column("'{0, 0, 0.5, 1}'", sa.Text)
    score = _joined(
        "+",
        (
            sa.func.ts_rank(weights, _WORDS, _parsed(term), 1, type_=sa.Float) * math.log((total + 1) / (count + 0.5))
            for term, count in counts.items()
        ),
    )
    passes = (
        _joined("&&", [_parsed(term), _joined("||", map(_parsed, others))]) if others else _parsed(term)
        for term, others in sieve or [(term, ()) for term in counts]
    )
    query = sa.select(entries.c.id, _IS_FACT.label("fact"), score.label("score"))
    return query.where(_WORDS.bool_op("@@")(_joined("||", passes)))


def _parsed(phrase: str) -> sa.ColumnElement[Any]:
    return sa.func.phraseto_tsquery(_CONFIGURATION, sa.func.searchable(phrase))


def _joined(operator: str, parts: Iterable[sa.ColumnElement[Any]]) -> sa.ColumnElement[Any]:
    return reduce(lambda left, right: sa.Grouping(left.op(operator)(right)), parts)
