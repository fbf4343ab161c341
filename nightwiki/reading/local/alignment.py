"""How well the words of two frames line up: the features of the same-question classifier."""

from collections.abc import Iterable

import numpy as np

from nightwiki.reading.embedding import Vectors
from nightwiki.reading.local.profiles import Profile

UNRELATED, SYNONYM = 0.35, 0.8
"""The cosines of two words' embeddings between which they count as partly the same."""


def features(a: Profile, b: Profile) -> list[float]:
    """The same whichever comes first. The larger each is, the more alike the two."""
    exact = _same_words(a, b)
    soft = np.maximum(exact, np.clip((a.vectors @ b.vectors.T - UNRELATED) / (SYNONYM - UNRELATED), 0, 0.8))
    for row, word in enumerate(a.words):
        for column in (column for column, other in enumerate(b.words) if word.kin and word.kin == other.kin):
            soft[row, column] = max(soft[row, column], 0.95)
    ours, theirs = _side(a, b, exact, soft), _side(b, a, exact.T, soft.T)
    asked = [{word.kin for word in each.words if word.kin and word.tier == "clause"} for each in (a, b)]
    shared = exact * np.sqrt(np.outer(a.weights, b.weights))
    return [
        *(a.meanings * b.meanings).sum(axis=1).tolist(),
        float(shared.max(initial=0)),
        min(float(shared.sum()), 2.5),
        float(bool(asked[0] & asked[1])),
        -float(bool(asked[0] and asked[1] and not asked[0] & asked[1])),
        *map(min, ours, theirs),
        *map(max, ours, theirs),
    ]


def _side(own: Profile, other: Profile, exact: Vectors, soft: Vectors) -> list[float]:
    """How much of one frame the other accounts for, and, negated, what it leaves unexplained."""
    inner = _flags(word.tier == "clause" for word in own.words)
    reach = 1 - 0.3 * _flags(word.tier in ("rest", "earlier") for word in other.words)
    found, literally = (soft * reach).max(axis=1, initial=0), exact.max(axis=1, initial=0)
    weights = own.weights**2
    missing = own.weights * (1 - found)
    absent = own.weights * (soft.max(axis=1, initial=0) < 0.9)
    anchors = {word.stem for word, matched in zip(own.words, literally, strict=True) if matched}
    # "debug logs" beside "audit logs": a word of its own that narrows a shared one.
    narrowing = _flags(not anchors.isdisjoint(word.beside) for word in own.words)
    total = float(weights.sum()) + 0.05
    return [
        float(weights @ found) / total,
        float(weights @ literally) / total,
        float((weights * inner) @ found + 0.05) / float(weights @ inner + 0.1),
        -float(missing.max(initial=0)),
        -float((missing * (1 - inner)).max(initial=0)),
        -min(float(missing @ inner), 2.5),
        -float(absent.max(initial=0)),
        -float((absent * narrowing).max(initial=0)),
        -float((_flags(word.is_name for word in own.words) * inner * (literally == 0)).max(initial=0)),
    ]


def _flags(truths: Iterable[bool]) -> Vectors:
    return np.fromiter(truths, dtype=np.float32)


def _same_words(a: Profile, b: Profile) -> Vectors:
    """1 for forms of one word, a word and its clipping, or a phrase and its initials."""
    same = np.zeros((len(a.words), len(b.words)), dtype=np.float32)
    for row, ours in enumerate(word.stem for word in a.words):
        for column, theirs in enumerate(word.stem for word in b.words):
            if ours[0] == theirs[0] and (ours == theirs or _clipped(ours, theirs)):
                same[row, column] = 1
    for table, short, long in ((same, a, b), (same.T, b, a)):
        for row, word in enumerate(short.words):
            if word.is_name and word.text in long.initials:
                table[row, list(long.initials[word.text])] = 1
    return same


def _clipped(a: str, b: str) -> bool:
    return min(len(a), len(b)) >= 4 and (a + b).isalpha() and (a.startswith(b) or b.startswith(a))
