"""The trained classifiers, in numpy. `training/` makes their weights."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from nightwiki.reading.embedding import Vectors
from nightwiki.reading.local.words import tokens

WEIGHTS = Path(__file__).parent / "weights"


@dataclass(frozen=True)
class Classifier:
    """Linear, over a sentence's embedding and its words."""

    labels: tuple[str, ...]
    terms: dict[str, int]
    by_term: Vectors
    by_vector: Vectors
    bias: Vectors

    def chances(self, vector: Vectors, terms: Iterable[str]) -> dict[str, float]:
        rows = sorted({self.terms[term] for term in terms if term in self.terms})
        scores = vector @ self.by_vector + self.by_term[rows].sum(axis=0) + self.bias
        odds = np.exp(scores - scores.max())
        return dict(zip(self.labels, (odds / odds.sum()).tolist(), strict=True))


@cache
def load_classifier(name: str) -> Classifier:
    with np.load(WEIGHTS / f"{name}.npz", allow_pickle=False) as stored:
        terms = {term: row for row, term in enumerate(stored["terms"].tolist())}
        by_term, by_vector, bias = (stored[key].astype(np.float32) for key in ("by_term", "by_vector", "bias"))
        return Classifier(tuple(stored["labels"].tolist()), terms, by_term, by_vector, bias)


def sentence_terms(text: str, where: str = "") -> set[str]:
    words = tokens(text)
    pairs = (f"{a} {b}" for a, b in pairwise(("^", *words, "$")))
    return {*words, *pairs, f"in:{where}", f"length:{min(len(words) // 3, 6)}"}


@dataclass(frozen=True)
class Scorer:
    """Logistic regression on a few features."""

    weights: Vectors
    bias: Vectors

    def odds(self, features: Sequence[float]) -> float:
        # Rounded, so that the last bits of a processor's arithmetic order no links.
        return round(float(np.array(features) @ self.weights + self.bias[0]), 3)


@cache
def load_scorer(name: str) -> Scorer:
    with np.load(WEIGHTS / f"{name}.npz", allow_pickle=False) as stored:
        return Scorer(stored["weights"], stored["bias"])
