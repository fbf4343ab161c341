"""Each claim's nearest neighbours.

Vectors are rounded to bytes, so that their products are whole numbers which floats hold exactly. A neighbourhood
then depends only on which claims exist, never on the order in which they came or were multiplied.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from nightwiki.reading.embedding import WIDTH, Vectors

SCALE = 400
ONE = SCALE * SCALE
TWINS = 3
"""How many equally close claims count, so that a much repeated sentence cannot fill a neighbourhood."""
_CELLS = 8_000_000


def pack(vectors: Vectors) -> list[bytes]:
    return [row.tobytes() for row in np.clip(np.rint(vectors * SCALE), -127, 127).astype(np.int8)]


def unpack(packed: Sequence[bytes]) -> Vectors:
    return np.frombuffer(b"".join(packed), dtype=np.int8).reshape(len(packed), WIDTH).astype(np.float32)


@dataclass(frozen=True, slots=True)
class Nearest:
    claims: tuple[tuple[str, float], ...]
    floor: int
    """A claim that comes or goes changes this list only if it is at least this close."""


class Pool:
    def __init__(self, ids: Sequence[str], packed: Sequence[bytes]) -> None:
        """`ids` are in sorted order, which breaks ties."""
        self.ids = ids
        self.rows = {name: row for row, name in enumerate(ids)}
        self.vectors = unpack(packed)

    def nearest(self, names: Sequence[str], most: int, closeness: float) -> Iterator[Nearest]:
        least = int(closeness * ONE)
        products = self._products(self.vectors[[self.rows[name] for name in names]])
        for name, scores in zip(names, (row for block in products for row in block), strict=True):
            scores[self.rows[name]] = -ONE
            close = np.flatnonzero(scores >= least)
            chosen = list(islice(_descending(close, scores, most * TWINS), most))
            floor = int(scores[chosen[-1]]) if len(chosen) == most else least
            yield Nearest(tuple((self.ids[row], min(1.0, float(scores[row]) / ONE)) for row in chosen), floor)

    def disturbed(self, moved: Vectors, floors: Sequence[int]) -> dict[str, int]:
        """The claims whose neighbourhoods these vectors enter or leave, each with the nearest of them."""
        limits = np.array(floors, dtype=np.float32)
        found: dict[str, int] = {}
        start = 0
        for block in self._products(moved):
            rows = np.flatnonzero(block.max(axis=0) >= limits)
            found |= {
                self.ids[int(r)]: start + int(n) for r, n in zip(rows, block[:, rows].argmax(axis=0), strict=True)
            }
            start += len(block)
        return found

    def _products(self, vectors: Vectors) -> Iterator[Vectors]:
        step = max(1, _CELLS // max(1, len(self.ids)))
        return (vectors[start : start + step] @ self.vectors.T for start in range(0, len(vectors), step))


def _descending(rows: NDArray[np.intp], scores: Vectors, likely: int) -> Iterator[int]:
    """Highest first. The rest is sorted only if the first `likely` were not enough."""
    split = np.partition(scores[rows], -likely)[-likely] if len(rows) > likely else -np.inf
    for tier in (rows[scores[rows] >= split], rows[scores[rows] < split]):
        ordered = tier[np.argsort(-scores[tier], kind="stable")]
        crowded = np.zeros(len(ordered), dtype=bool)
        crowded[TWINS:] = scores[ordered[TWINS:]] == scores[ordered[:-TWINS]]
        yield from ordered[~crowded].tolist()
