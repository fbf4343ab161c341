"""How near claims are to a search, by their stored vectors. A process keeps those until they change."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import sqlalchemy as sa
from numpy.typing import NDArray

from nightwiki.ledger.claims import VECTORS_STAMP
from nightwiki.ledger.fulltext import Condition
from nightwiki.ledger.marks import get_mark
from nightwiki.ledger.schema import claims, vectors
from nightwiki.ledger.statements import select_in
from nightwiki.reading.embedding import WIDTH, embedder
from nightwiki.reconciling.neighbours import SCALE

SHORTLIST = 1000
"""How many vectors are compared in full. Their signs choose them, which is much faster."""
OVERDRAW = 5

_CLAIMS = sa.select(claims.c.id, claims.c.fact)


class _Stored:
    def __init__(self, connection: sa.Connection) -> None:
        query = sa.select(vectors.c.claim, vectors.c.vector).where(~vectors.c.gone)
        rows = sorted(map(tuple, connection.execute(query)))
        self.ids: list[str] = [claim for claim, _ in rows]
        self.rows = {claim: row for row, claim in enumerate(self.ids)}
        self.vectors = np.frombuffer(b"".join(vector for _, vector in rows), dtype=np.int8).reshape(len(rows), WIDTH)
        self.signs = np.ascontiguousarray(_signs(self.vectors).T)


_kept: dict[tuple[sa.URL, str | None], _Stored] = {}


class Meanings:
    def __init__(self, connection: sa.Connection, text: str, model: Path | None) -> None:
        key = (connection.engine.url, get_mark(connection, VECTORS_STAMP))
        if (stored := _kept.get(key)) is None:
            _kept.clear()
            _kept[key] = stored = _Stored(connection)
        self._connection, self._stored = connection, stored
        self._wanted = embedder(model).embed([text])[0] if stored.ids else np.zeros(WIDTH, dtype=np.float32)

    def nearest(self, most: int, only: Sequence[Condition]) -> list[tuple[str, str | None, float]]:
        """Claims, each with its fact and its cosine, nearest first."""
        query, ids = _CLAIMS.where(*only), self._nearest_ids(most * OVERDRAW if only else most)
        rows = list(select_in(self._connection, query, claims.c.id, ids))
        if only and len(rows) < most // OVERDRAW and len(ids) < len(self._stored.ids):
            # The filter is narrow, so all that passes it can be compared.
            rows = list(self._connection.execute(query))
        return sorted(self._with_cosines(rows), key=lambda each: (-each[2], each[0]))[:most]

    def of_facts(self, ids: Iterable[str]) -> dict[str, float]:
        """The cosine of each one's nearest claim."""
        near = self._with_cosines(select_in(self._connection, _CLAIMS, claims.c.fact, ids))
        return {fact: cosine for _, fact, cosine in sorted(near, key=lambda each: each[2]) if fact}

    def _nearest_ids(self, most: int) -> list[str]:
        rows, shortlist = np.arange(len(self._stored.ids)), max(SHORTLIST, most * OVERDRAW)
        if len(rows) > shortlist:
            differing = np.zeros(len(rows), dtype=np.int16)
            for stored, wanted in zip(self._stored.signs, _signs(self._wanted), strict=True):
                differing += np.bitwise_count(stored ^ wanted)
            rows = np.flatnonzero(differing <= np.searchsorted(np.bincount(differing).cumsum(), shortlist))
        return [self._stored.ids[row] for row in rows[np.argsort(-self._cosines(rows), kind="stable")[:most]]]

    def _with_cosines(self, placed: Iterable[Sequence[str]]) -> list[tuple[str, str | None, float]]:
        known = [(claim, fact) for claim, fact in placed if claim in self._stored.rows]
        cosines = self._cosines(np.array([self._stored.rows[claim] for claim, _ in known], dtype=np.intp))
        return [(claim, fact, cosine) for (claim, fact), cosine in zip(known, cosines.tolist(), strict=True)]

    def _cosines(self, rows: NDArray[np.intp]) -> NDArray[np.float32]:
        # Not `@`: its threads cost more than they save on one vector, and go on spinning afterwards.
        products: NDArray[np.float32] = np.einsum(
            "ij,j->i", self._stored.vectors[rows].astype(np.float32), self._wanted
        )
        return products / np.float32(SCALE)


def _signs(values: NDArray[np.int8] | NDArray[np.float32]) -> NDArray[np.uint64]:
    return np.packbits(values > 0, axis=-1).view(np.uint64)
