"""How well the words of two phrases line up."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from nightwiki.lessons.lexicon import mean_alike, rivals
from nightwiki.lessons.phrases import Word
from nightwiki.reading.embedding import Embedder, Vectors

UNRELATED, SYNONYM = 0.35, 0.8
"""The cosines of two words' embeddings between which they count as partly the same."""
_ROLES = {"verb": 0.8, "thing": 1.0, "party": 0.8, "detail": 0.4}


@dataclass(frozen=True)
class Side:
    """One phrase's words, and how far the other phrase accounts for each."""

    words: Sequence[Word]
    weights: Vectors
    literal: Vectors
    found: Vectors

    def flags(self, truths: Iterable[bool]) -> Vectors:
        return np.fromiter(truths, dtype=np.float32, count=len(self.words))

    def share(self, matched: Vectors, among: Vectors | float = 1.0) -> float:
        weights = self.weights * among
        return float(weights @ matched + 0.01) / float(weights.sum() + 0.02)

    def lacking(self, among: Vectors | float = 1.0) -> float:
        return float((self.weights * (1 - self.found) * among).max(initial=0))

    @property
    def lacking_name(self) -> float:
        return float(
            (self.flags(w.is_name and not w.is_vague for w in self.words) * (self.found < 0.85)).max(initial=0)
        )

    @property
    def narrowing(self) -> Vectors:
        """The words that narrow a shared one, as "audit" does in "audit logs" beside "debug logs"."""
        shared = {word.place for word, found in zip(self.words, self.found, strict=True) if found > 0.7}
        return self.flags(word.place + 1 in shared and word.role != "verb" for word in self.words)


@dataclass(frozen=True)
class Swap:
    ours: Word
    theirs: Word
    unlike: float
    narrows: bool
    """Both narrow the same word: "search team" and "payments team"."""


def line_up(ours: Sequence[Word], theirs: Sequence[Word], embedder: Embedder) -> tuple[Side, Side]:
    vectors = embedder.embed([word.text for word in (*ours, *theirs)])
    soft: Vectors = np.clip((vectors[: len(ours)] @ vectors[len(ours) :].T - UNRELATED) / (SYNONYM - UNRELATED), 0, 0.8)
    # "Run" in "run the failover" is no match for "runbook".
    soft *= np.outer([not word.is_light for word in ours], [not word.is_light for word in theirs])
    literal = np.zeros_like(soft)
    for row, a in enumerate(ours):
        for column, b in enumerate(theirs):
            if same_word(a, b):
                literal[row, column] = 1
            elif _are_rivals(a, b) or (a.is_name and b.is_name):
                soft[row, column] = 0
            elif mean_alike(a.stem, b.stem):
                soft[row, column] = 0.85
    _mark_joined(ours, theirs, literal)
    _mark_joined(theirs, ours, literal.T)
    _mark_shortened(ours, theirs, literal)
    _mark_shortened(theirs, ours, literal.T)
    # A word that has its twin explains no other: "invoice" is no match for "quote" if both sides say "invoice".
    soft *= 1 - 0.6 * np.maximum.outer(literal.max(axis=1, initial=0), literal.max(axis=0, initial=0))
    soft = np.maximum(soft, literal)
    return _side(ours, literal, soft), _side(theirs, literal.T, soft.T)


def same_word(a: Word, b: Word) -> bool:
    short, long = sorted((a.stem, b.stem), key=len)
    is_clipped = len(short) >= 5 and long.startswith(short) and long.isalpha() and len(long) - len(short) < 4
    return short == long or is_clipped or rivals().get(a.text, 0) == rivals().get(b.text, 1)


def has_rivals(ours: Side, theirs: Side) -> bool:
    own, other = ([w for w, same in zip(s.words, s.literal, strict=True) if not same] for s in (ours, theirs))
    return any(_are_rivals(a, b) for a in own for b in other)


def swapped(ours: Side, theirs: Side) -> list[Swap]:
    """Pairs of words that fill the same slot differently."""
    own, other = ([(w, float(1 - found)) for w, found in zip(s.words, s.found, strict=True)] for s in (ours, theirs))
    return [
        Swap(a, b, min(unlike, also), any(slot.startswith("1") for slot in slots))
        for a, unlike in own
        for b, also in other
        if min(unlike, also) > 0.2 and not (a.is_light or b.is_light) and (slots := _slots(a, ours) & _slots(b, theirs))
    ]


def _slots(word: Word, side: Side) -> set[str]:
    beside = {f"{each.place - word.place}{each.stem}" for each in side.words if abs(each.place - word.place) == 1}
    return beside | ({word.link} if word.link else set()) | ({"head"} if word.is_head else set())


def _are_rivals(a: Word, b: Word) -> bool:
    ours, theirs = rivals().get(a.text), rivals().get(b.text)
    return bool(ours and theirs and ours[0] == theirs[0] and ours != theirs)


def _mark_joined(short: Sequence[Word], long: Sequence[Word], literal: Vectors) -> None:
    """Initials such as "PR", and compounds written as one word."""
    for size in (2, 3):
        for start in range(len(long) - size + 1):
            run = [word.text for word in long[start : start + size]]
            forms = ("".join(run), "".join(text[0] for text in run))
            for row, word in enumerate(short):
                if word.text in forms or word.text.removesuffix("s") in forms:
                    literal[row, start : start + size] = 1


def _mark_shortened(long: Sequence[Word], short: Sequence[Word], literal: Vectors) -> None:
    """ "Garnet" stands for "Garnet Hotels", and "Garnet Travel" does not."""
    for row in range(1, len(long)):
        if long[row].is_name and long[row - 1].is_name and long[row].place == long[row - 1].place + 1:
            for column in np.flatnonzero(literal[row - 1]).tolist():
                goes_on = any(word.is_name and word.place == short[column].place + 1 for word in short)
                literal[row, column] = max(literal[row, column], not goes_on and long[row].text not in rivals())


def _side(words: Sequence[Word], literal: Vectors, soft: Vectors) -> Side:
    weights = np.array([_ROLES[w.role] * (0.1 if w.is_light else 0.4 if w.is_vague else 1) for w in words], np.float32)
    return Side(words, weights, literal.max(axis=1, initial=0), soft.max(axis=1, initial=0))
