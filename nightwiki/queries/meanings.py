"""How near claims are to a search, by their stored vectors. A process keeps those until they change."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import sqlalchemy as sa

from nightwiki.ledger.claims import VECTORS_STAMP
from nightwiki.ledger.fulltext import Condition
from nightwiki.ledger.marks import get_mark
from nightwiki.ledger.schema import claims, vectors
from nightwiki.ledger.statements import select_in
from nightwiki.reading.embedding import embedder
from nightwiki.reconciling.neighbours import SCALE, Pool

_kept: dict[tuple[sa.URL, str | None], Pool] = {}
_CLAIMS = sa.select(claims.c.id, claims.c.fact)


class Meanings:
    def __init__(self, connection: sa.Connection, text: str, model: Path | None) -> None:
        self._connection, self._pool = connection, stored_vectors(connection)
        self._cosines = np.zeros(0, dtype=np.float32)
        if self._pool.ids:
            # Not `@`: its threads cost more than they save on one vector, and go on spinning afterwards.
            self._cosines = np.einsum("ij,j->i", self._pool.vectors, embedder(model).embed([text])[0]) / SCALE

    def nearest(self, most: int, only: Sequence[Condition]) -> list[tuple[str, str | None, float]]:
        """Claims, each with its fact and its cosine, nearest first."""
        ids, tried, query = self._pool.ids, most * 5 if only else most, _CLAIMS.where(*only)
        best = self._cosines.argpartition(-tried)[-tried:].tolist() if len(ids) > tried else range(len(ids))
        rows = list(select_in(self._connection, query, claims.c.id, [ids[row] for row in best]))
        if only and len(rows) < most // 5 and len(ids) > tried:
            rows = list(self._connection.execute(query))
        near = [(claim, fact, self._cosine(claim)) for claim, fact in rows]
        return sorted(near, key=lambda each: (-each[2], each[0]))[:most]

    def of_facts(self, ids: Iterable[str]) -> dict[str, float]:
        """The cosine of each one's nearest claim."""
        near: dict[str, float] = {}
        for claim, fact in select_in(self._connection, _CLAIMS, claims.c.fact, ids):
            near[fact] = max(near.get(fact, 0.0), self._cosine(claim))
        return near

    def _cosine(self, claim: str) -> float:
        return float(self._cosines[self._pool.rows[claim]]) if claim in self._pool.rows else 0.0


def stored_vectors(connection: sa.Connection) -> Pool:
    key = (connection.engine.url, get_mark(connection, VECTORS_STAMP))
    if (pool := _kept.get(key)) is None:
        rows = connection.execute(sa.select(vectors.c.claim, vectors.c.vector).where(~vectors.c.gone)).all()
        rows = sorted(rows, key=lambda row: str(row[0]))
        _kept.clear()
        _kept[key] = pool = Pool([claim for claim, _ in rows], [vector for _, vector in rows])
    return pool
