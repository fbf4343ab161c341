"""What a search asks: its words, and the type of answer that it wants."""

import math
import os
import re
import unicodedata
from collections.abc import Iterable, Sequence

from nightwiki.model.value import ValueType
from nightwiki.reading.local.lexicon import KINDRED
from nightwiki.reading.local.words import is_content, kin, stem
from nightwiki.values.days import MONTH_NAME, WEEKDAY_NAME
from nightwiki.values.numerals import NUMBER_WORDS

KIN = 0.6
"""What a word counts for where a text only has one like it, such as "fee" for "price"."""
FILLER = 0.3

_WANTS: dict[ValueType, re.Pattern[str]] = {
    "date": re.compile(r"^(?:\w+ )?when\b|\b(?:what|which) (?:date|day|time)\b|\b(?:date|deadline)\W*$"),
    "number": re.compile(r"\bhow (?!(?:is|are|was|were|do|does|did|will|would|can|could|should|to|has|have)\b)\w"),
    "person": re.compile(r"^(?:\w+ )?who(?:m|se)?\b"),
}
_AMOUNTS = frozenset({"most", "least", "cost", "budget", "aim"})
_NO_FIGURE = re.compile(r"(?:which|where|why|is|are|can|does|do|will)\b")
_GIVES: dict[ValueType, re.Pattern[str]] = {
    "date": re.compile(
        rf"\b(?:{MONTH_NAME}|{WEEKDAY_NAME}|today|tomorrow|week|q[1-4]|\d+(?:st|nd|rd|th|[/.:-]\d+| ?[ap]m))\b", re.I
    ),
    "number": re.compile(rf"(?<![\w#-])\d|\b(?:{'|'.join(sorted(NUMBER_WORDS - {'one'}))})\b", re.I),
    "person": re.compile(r"(?<=[a-z,|:*] )[A-Z][a-z]|\b[Ii]\b|@\w|^\W*[A-Z][a-z]+ (?:[A-Z]|is|will|has|\w+s\b)"),
}
_AS_GOOD: dict[ValueType, ValueType] = {"time": "date", "choice": "person", "version": "number"}
_ACCENTS = re.compile("[\u0300-\u036f]")


class Asking:
    def __init__(self, text: str, terms: Sequence[str], candidates: Sequence[str]) -> None:
        """A word weighs more the fewer of the `candidates` hold it."""
        self._forms = [_forms([_folded(term)]) for term in terms]
        self._kindred = [_forms(KINDRED[name].split()) if (name := kin(term)) else None for term in terms]
        folded = list(map(_folded, candidates))
        rarity = (math.log(2 + len(folded) / (1 + sum(map(bool, map(form.search, folded))))) for form in self._forms)
        weights = [rare * (1 if is_content(term) else FILLER) for term, rare in zip(terms, rarity, strict=True)]
        self._shares = [weight / sum(weights) for weight in weights]
        self._held: dict[str, list[float]] = {}
        self._asked = text.lower().strip()
        self.wants = next((wanted for wanted, words in _WANTS.items() if words.search(self._asked)), None)
        if not self.wants and self._asked.startswith("what") and not _AMOUNTS.isdisjoint(map(kin, terms)):
            self.wants = "number"

    def covered(self, text: str, *around: tuple[str, float]) -> float:
        """The share of the words that a text holds, from 0 to 1. Each text `around` it counts for so much."""
        held = self._holds(text)
        for other, worth in around:
            held = [max(own, worth * each) for own, each in zip(held, self._holds(other), strict=True)]
        return sum(share * each for share, each in zip(self._shares, held, strict=True))

    def fits_text(self, text: str) -> bool:
        return not self.wants or bool(_GIVES[self.wants].search(text))

    def fits_value(self, given: ValueType) -> bool:
        if self.wants:
            return self.wants in (given, _AS_GOOD.get(given))
        return not (given in ("date", "number") and _NO_FIGURE.match(self._asked))

    def _holds(self, text: str) -> list[float]:
        if text not in self._held:
            folded = _folded(text)
            self._held[text] = [
                1 if form.search(folded) else KIN if kindred and kindred.search(folded) else 0
                for form, kindred in zip(self._forms, self._kindred, strict=True)
            ]
        return self._held[text]


def _folded(text: str) -> str:
    return (text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFD", text))).lower().replace("_", " ")


def _forms(words: Iterable[str]) -> re.Pattern[str]:
    """The words with any ending. Stemming every candidate would take longer than the rest of the search."""
    roots = [os.path.commonprefix([word, stem(word)]) or word for word in words]  # noqa: RUF071
    # The boundary is checked after the root, since a pattern that starts with letters is much faster.
    starts = [rf"{re.escape(root)}(?<!\w.{{{len(root)}}})" for root in roots]
    endings = ["" if len(root) > 4 else r"(?:\w?(?:ed|ing|er)|e?s|e|y|ies)?\b" for root in roots]
    return re.compile("|".join(map(str.__add__, starts, endings)))
