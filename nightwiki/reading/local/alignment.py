"""How well the words of two frames line up: the features of the same-question classifier."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from nightwiki.reading.embedding import Embedder, Vectors
from nightwiki.reading.local.frames import Frame
from nightwiki.reading.local.words import content_words, kin, stem

MOST_WORDS = 60
REACH = (1.0, 0.85, 0.85)
"""What a match is worth in the other's focus, near it, and far from it."""
UNRELATED, SYNONYM = 0.35, 0.8
"""The cosines of two words' embeddings between which they count as partly the same."""


@dataclass(frozen=True)
class Profile:
    """A frame's words, each once, in the nearest tier that has it."""

    words: tuple[str, ...]
    stems: tuple[str, ...]
    kins: tuple[str | None, ...]
    tiers: Vectors
    weights: Vectors
    names: Vectors
    """1 for a word that is written as a proper name."""
    vectors: Vectors
    focus: Vectors
    gist: Vectors
    far: Vectors
    pairs: frozenset[tuple[str, str]]
    initials: dict[str, range]


def texts_of(frame: Frame) -> list[str]:
    """All that `profile` embeds, so that many frames can be embedded at once."""
    return [frame.focus, frame.gist, frame.far, *(word.casefold() for word, _ in _placed(frame))]


def profile(frame: Frame, embedder: Embedder) -> Profile:
    placed = _placed(frame)
    words = tuple(word.casefold() for word, _ in placed)
    embedded = embedder.embed(texts_of(frame))
    (focus, gist, far), vectors = embedded[:3], embedded[3:]
    kins = tuple(map(kin, words))
    # A word that shapes the sentence's embedding is what the sentence is about.
    salience = 0.3 + 1.5 * np.clip(vectors @ focus, 0, 1)
    weights = salience * np.array([0.6 if each else 1.0 for each in kins], dtype=np.float32)
    names = [word[0].isupper() and not frame.focus.startswith(word) for word, _ in placed]
    initials = {
        "".join(word[0] for word in words[start : start + size]): range(start, start + size)
        for size in (2, 3, 4)
        for start in range(len(words) - size + 1)
    }
    return Profile(
        words,
        tuple(map(stem, words)),
        kins,
        np.array([tier for _, tier in placed], dtype=np.float32),
        weights,
        np.array(names, dtype=np.float32),
        vectors,
        focus,
        gist,
        far,
        frozenset(pairwise(map(stem, content_words(frame.focus)))),
        initials,
    )


def features(a: Profile, b: Profile) -> list[float]:
    """The same whichever comes first."""
    exact = _same_words(a, b)
    soft = np.maximum(exact, np.clip((a.vectors @ b.vectors.T - UNRELATED) / (SYNONYM - UNRELATED), 0, 0.9))
    for row, name in enumerate(a.kins):
        for column in (column for column, other in enumerate(b.kins) if name and name == other):
            soft[row, column] = max(soft[row, column], 0.9)
    ours, theirs = _side(a, b, exact, soft), _side(b, a, exact.T, soft.T)
    asked = [{name for name, tier in zip(p.kins, p.tiers, strict=True) if name and not tier} for p in (a, b)]
    return [
        float(a.focus @ b.focus),
        float(a.gist @ b.gist),
        float(a.far @ b.far),
        min(len(a.pairs & b.pairs), 2),
        float(bool(asked[0] & asked[1])),
        float(bool(asked[0] and asked[1] and not asked[0] & asked[1])),
        *map(min, ours, theirs),
        *map(max, ours, theirs),
    ]


def _side(own: Profile, other: Profile, exact: Vectors, soft: Vectors) -> Sequence[float]:
    """How much of one frame the other accounts for."""
    inner, other_inner = own.tiers == 0, other.tiers == 0
    reach = np.array(REACH, dtype=np.float32)[other.tiers.astype(int)]
    anywhere = (soft * reach).max(axis=1, initial=0)
    literally = (exact * reach).max(axis=1, initial=0)
    in_focus = (soft * other_inner).max(axis=1, initial=0)
    weights = own.weights * inner
    total = float(weights.sum()) + 0.2
    missing = weights * (1 - anywhere)
    far = own.tiers == 2
    return [
        float(weights @ anywhere) / total,
        float(weights @ literally) / total,
        float(weights @ in_focus) / total,
        min(float(weights @ (exact * other_inner).max(axis=1, initial=0)), 3),
        min(float(own.weights @ literally), 4),
        float(missing.max(initial=0)),
        float((weights * (literally == 0)).max(initial=0)),
        min(float(missing.sum()), 4),
        float((own.names * inner * (literally == 0)).max(initial=0)),
        float(anywhere[far].mean()) if far.any() else 1.0,
        min(total, 5),
    ]


def _same_words(a: Profile, b: Profile) -> Vectors:
    """1 for forms of one word, a word and its clipping, or a phrase and its initials."""
    same = np.zeros((len(a.words), len(b.words)), dtype=np.float32)
    for row, ours in enumerate(a.stems):
        for column, theirs in enumerate(b.stems):
            if ours[0] == theirs[0] and (ours == theirs or _clipped(ours, theirs)):
                same[row, column] = 1
    for table, short, long in ((same, a, b), (same.T, b, a)):
        for row, word in enumerate(short.words):
            if short.names[row] and word in long.initials:
                table[row, list(long.initials[word])] = 1
    return same


def _clipped(a: str, b: str) -> bool:
    return min(len(a), len(b)) >= 4 and (a + b).isalpha() and (a.startswith(b) or b.startswith(a))


def _placed(frame: Frame) -> list[tuple[str, int]]:
    placed: dict[str, tuple[str, int]] = {}
    for tier, text in ((0, frame.focus), (2, frame.far), (1, frame.near)):
        for word in content_words(text):
            placed.setdefault(stem(word), (word, tier))
    return list(placed.values())[:MOST_WORDS]
