"""The trained parts, in numpy. `training/` makes their weights."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from nightwiki.reading.embedding import Vectors
from nightwiki.reading.local.classifier import Classifier

WEIGHTS = Path(__file__).parent / "weights"


@dataclass(frozen=True)
class Network:
    """One hidden layer over a few dozen measures."""

    inner: Vectors
    inner_bias: Vectors
    outer: Vectors
    outer_bias: Vectors

    def chances(self, features: Sequence[float]) -> list[float]:
        scores = np.maximum(np.array(features) @ self.inner + self.inner_bias, 0) @ self.outer + self.outer_bias
        odds = np.exp(scores - scores.max())
        return [round(float(chance), 3) for chance in odds / odds.sum()]


@cache
def load_network(name: str) -> Network:
    with np.load(WEIGHTS / f"{name}.npz", allow_pickle=False) as stored:
        return Network(**{key: stored[key].astype(np.float32) for key in stored.files})


@cache
def load_classifier(name: str) -> Classifier:
    with np.load(WEIGHTS / f"{name}.npz", allow_pickle=False) as stored:
        terms = {term: row for row, term in enumerate(stored["terms"].tolist())}
        by_term, by_vector, bias = (stored[key].astype(np.float32) for key in ("by_term", "by_vector", "bias"))
        return Classifier(tuple(stored["labels"].tolist()), terms, by_term, by_vector, bias)
