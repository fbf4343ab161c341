"""A frame made ready for comparing: its words, what each weighs, and their embeddings."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from nightwiki.reading.embedding import Embedder, Vectors
from nightwiki.reading.local.frames import Frame
from nightwiki.reading.local.words import is_content, kin, naming_words, split_words, stem

MOST_WORDS = 48
TIERS = {"clause": 0.7, "ticket": 0.5, "asked": 0.4, "heading": 0.35, "place": 0.35, "rest": 0.2, "earlier": 0.15}
"""What a word weighs in each field of a frame."""
_LINKING = ("for", "of", "the", "per", "a", "an", "our")


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    stem: str
    kin: str | None
    tier: str
    is_name: bool
    beside: tuple[str, ...]
    """The stems of the words that it forms a phrase with."""


@dataclass(frozen=True)
class Profile:
    words: list[Word]
    weights: Vectors
    vectors: Vectors
    meanings: Vectors
    """The embeddings of the focus and of the whole frame."""
    initials: dict[str, range]
    """The words that each possible acronym stands for."""


def profile(frame: Frame, embedder: Embedder) -> Profile:
    words = _words_of(frame)
    texts = [word.text for word in words]
    # The less the clause names, the more its surroundings must say.
    around = (1.8, 1.4, 1.0, 0.8)[0 if frame.leans else min(len(naming_words(frame.clause)), 3)]
    weights = [TIERS[w.tier] * (0.6 if w.kin else 1) * (1 if w.tier == "clause" else around) for w in words]
    initials = {
        "".join(text[0] for text in texts[start : start + size]): range(start, start + size)
        for size in (2, 3, 4)
        for start in range(len(texts) - size + 1)
    }
    embedded = embedder.embed([*meaning_texts(frame), *texts])
    return Profile(words, np.array(weights, dtype=np.float32), embedded[2:], embedded[:2], initials)


def meaning_texts(frame: Frame) -> tuple[str, str]:
    return frame.focus, frame.everything


def word_texts(frame: Frame) -> list[str]:
    return [word.text for word in _words_of(frame)]


@lru_cache(maxsize=10_000)
def _words_of(frame: Frame) -> list[Word]:
    """Each stem once, in the weightiest field that has it."""
    found: dict[str, Word] = {}
    for tier in TIERS:
        words = split_words(getattr(frame, tier))
        for place, word in enumerate(words):
            if is_content(word) and stem(word) not in found:
                opens = tier in ("heading", "place") or not place or words[place - 1] in ".,:"
                is_name = word[1:2].isupper() or (word[0].isupper() and not opens)
                found[stem(word)] = Word(word.casefold(), stem(word), kin(word), tier, is_name, _beside(words, place))
    return list(found.values())[:MOST_WORDS]


def _beside(words: tuple[str, ...], place: int) -> tuple[str, ...]:
    sides = (words[:place][::-1], words[place + 1 :])
    nearest = (next((word for word in side if word.casefold() not in _LINKING), "") for side in sides)
    return tuple(stem(word) for word in nearest if word and is_content(word))
