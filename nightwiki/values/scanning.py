"""The text as the rules see it, and the shape of a rule."""

import re
from collections.abc import Callable, Iterable
from datetime import date

from nightwiki.values.found import Clock, Found
from nightwiki.values.noise import BLANK, blank_noise

START = r"(?<![\w\0\\^])(?<!\w[-./,'+])(?<![0-9]:)"
"""Not inside a name, a path or a longer number."""
END = r"(?![\w\0])(?![.,:/]\w)"
DIGIT = "0"
"""The trigger that any digit sets off."""

_FOLD = str.maketrans(
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ’‘–—−‑\u00a0\u202f\u2009\t", "abcdefghijklmnopqrstuvwxyz''----    "
)  # str.lower can change the length
_WORD = re.compile("[a-z]+")
_DIGIT = re.compile("[0-9]")
_LAST_WORD = re.compile(r"([a-z]+)[ *_-]{1,3}\Z")
_NEXT_WORD = re.compile(r" ([a-z]+)")
_ITALICS = re.compile(r"(?<![a-z0-9])_|_(?![a-z0-9])")
_CONTEXT = 48


def words(spaced: str) -> frozenset[str]:
    return frozenset(spaced.split())


def any_of(spellings: Iterable[str]) -> str:
    return "(?:" + "|".join(map(re.escape, sorted(spellings, key=lambda word: (-len(word), word)))) + ")"


class Scan:
    def __init__(self, text: str, clock: Clock, *, expected: bool = False) -> None:
        self.text = text
        self.clock = clock
        self.today: date = clock.now.date()
        self.expected = expected
        """A value is known to be there, so "may" and "one" need no context to count."""
        self.folded = text.translate(_FOLD)
        self.triggers = set(_WORD.findall(self.folded))
        if _DIGIT.search(text):
            self.triggers.add(DIGIT)

    def drop_noise(self) -> None:
        if BLANK in (blanked := blank_noise(self.text)):
            self.folded = blanked.translate(_FOLD)
        if "_" in self.folded:
            self.folded = _ITALICS.sub("*", self.folded)

    def before(self, position: int) -> str:
        return self.folded[max(0, position - _CONTEXT) : position]

    def word_before(self, position: int) -> str:
        match = _LAST_WORD.search(self.folded, max(0, position - 24), position)
        return match[1] if match else ""

    def word_after(self, position: int) -> str:
        match = _NEXT_WORD.match(self.folded, position)
        return match[1] if match else ""

    def follows_name(self, position: int) -> bool:
        """Whether the word before is capitalised, and not just for starting a sentence."""
        word = self.word_before(position)
        start = position - len(word) - 1
        if not word or not self.text[start].isupper():
            return False
        return self.before(start).rstrip(" *_")[-1:].isalnum() or not self.text[start + 1 : position].islower()


Reader = Callable[[re.Match[str], Scan], Iterable[Found]]


class Rule:
    """A pattern over the folded text, tried only when one of its trigger words is there."""

    def __init__(self, triggers: Iterable[str], pattern: str, read: Reader, *, needs: str = "") -> None:
        self.triggers = frozenset(triggers)
        self.pattern = re.compile(START + pattern.replace(r"\d", "[0-9]"))
        self.read = read
        self.needs = re.compile(needs) if needs else None
        """A cheaper pattern that every match contains."""
