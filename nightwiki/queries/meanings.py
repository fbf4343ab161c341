"""How near each fact is to a search, by the stored vectors of its claims. A process keeps them until they change."""

from collections.abc import Iterable, Sequence
from heapq import nlargest

import numpy as np
import sqlalchemy as sa

from nightwiki.ledger.claims import VECTORS_STAMP
from nightwiki.ledger.fulltext import Condition
from nightwiki.ledger.marks import get_mark
from nightwiki.ledger.schema import claims, vectors
from nightwiki.ledger.statements import select_in
from nightwiki.reading.embedding import Vectors
from nightwiki.reconciling.neighbours import SCALE, Pool

_kept: dict[tuple[sa.URL, str | None], Pool] = {}
_PLACED = sa.select(claims.c.id, claims.c.fact).where(claims.c.fact.is_not(None))


def stored_vectors(connection: sa.Connection) -> Pool:
    key = (connection.engine.url, get_mark(connection, VECTORS_STAMP))
    if (pool := _kept.get(key)) is None:
        rows = connection.execute(sa.select(vectors.c.claim, vectors.c.vector).where(~vectors.c.gone)).all()
        rows = sorted(rows, key=lambda row: str(row[0]))
        _kept.clear()
        _kept[key] = pool = Pool([claim for claim, _ in rows], [vector for _, vector in rows])
    return pool


def near_facts(
    connection: sa.Connection, pool: Pool, wanted: Vectors, most: int, also: Iterable[str], only: Sequence[Condition]
) -> dict[str, float]:
    """The facts of the `most` nearest claims, and those in `also`, each with the cosine of its nearest claim."""
    # Not `@`: its threads cost more than they save on one vector, and go on spinning afterwards.
    cosines = np.einsum("ij,j->i", pool.vectors, wanted) / SCALE
    tried = most * 5 if only else most
    best = cosines.argpartition(-tried)[-tried:].tolist() if len(cosines) > tried else range(len(cosines))
    placed = list(select_in(connection, _PLACED.where(*only), claims.c.id, [pool.ids[row] for row in best]))
    if only and len(placed) < most // 5 and len(cosines) > tried:
        passing = [row for row in connection.execute(_PLACED.where(*only)) if row[0] in pool.rows]
        placed = nlargest(most, passing, key=lambda row: cosines[pool.rows[row[0]]])
    placed += select_in(connection, _PLACED, claims.c.fact, also)
    near: dict[str, float] = {}
    for claim, fact in placed:
        if claim in pool.rows:
            near[fact] = max(near.get(fact, 0.0), float(cosines[pool.rows[claim]]))
    return near
