"""A request taken apart: its words, and the part that each plays."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from nightwiki.lessons.lexicon import MAKING, OCCASIONS, SMALL
from nightwiki.reading.local.words import cue, plain, stem
from nightwiki.values.scanning import words

Role = Literal["verb", "thing", "party", "detail"]
"""In "send the invoice to Acme about the repairs": send, invoice, Acme, repairs."""

MOST_WORDS = 24
_TOKEN = re.compile(r"[^\W_]+(?:'[a-z]{1,2})?|[,:;(?!—–]|\.(?!\w)| - ")
_NUMBERED = re.compile(
    r"\b[A-Z]{2,8}-\d+\b|(?<![\w.])#?(?:v|q|h|fy|w|wk|rc)?\d[\w.,/%-]*(?<![.,])|(?<=\w)-?\d{3,}\b|(?<=[a-z] )May\b"
    r"|\b(?:this|last|next) (?:week|month|quarter|year|sprint)(?:'s)?|\b(?:week|sprint|issue|episode) \d+",
    re.IGNORECASE,
)
_ASKING = cue(
    r"""^(?:(?:hi|hiya|hey|hello|yo|morning|good (?:morning|afternoon|evening))(?: there| again)?|ok(?:ay)?|so|right|now
    |alright|next(?: up)?(?=[,:])|then|and|also|please|pls|quick (?:one|question|favou?r)|(?:can|could|would|will)
     (?:you|u|we)(?: mind)?|(?:i|we)(?:'d| would)? (?:need|want|like|have|love)(?: you)? to|help me(?: to| with)?
    |(?:it's )?time (?:to|for)|let's|go ahead and|when you (?:get|have) a \w+|just|quickly|kindly|how do (?:i|we))"""
)
_TO_PARTY = words("for to with from on in into at of against between")
_TO_DETAIL = words(
    "about regarding re that which who whose because since so saying covering explaining announcing asking where why"
)
_OPENS_THING = words("the a an this that these those my our me us some all up out it")


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    stem: str
    role: Role
    is_name: bool
    place: int
    """Neighbours in one noun phrase have neighbouring places."""
    is_head: bool = False
    """The last word of the thing asked for."""

    @property
    def is_light(self) -> bool:
        return self.text in MAKING or (self.role == "verb" and self.stem in _making())


@dataclass(frozen=True, slots=True)
class Phrase:
    text: str
    """Without the asking and the occasion."""
    words: tuple[Word, ...]

    @property
    def gist(self) -> str:
        return " ".join(word.text for word in self.words if not word.is_light)


def without_asking(text: str) -> str:
    while match := _ASKING.match(text):
        text = text[match.end() :].lstrip(" ,.!:;-—–")
    return text


@lru_cache(maxsize=5_000)
def read_phrase(text: str) -> Phrase:
    said = [str(token) for token in _TOKEN.findall(_NUMBERED.sub(" ", without_asking(plain(text[:600]))))]
    said = [token for token in said if token.casefold().removesuffix("'s") not in OCCASIONS]
    found: dict[str, Word] = {}
    role: Role = "thing"
    for place, token in enumerate(said):
        folded = token.casefold().partition("'")[0]
        has_thing = any(word.role == "thing" and not word.is_light for word in found.values())
        if folded in _TO_DETAIL or not token[0].isalnum():
            role = "detail" if has_thing else role
        elif folded in _TO_PARTY:
            role = "party" if has_thing and role != "detail" else role
        elif folded not in SMALL and not token.endswith("n't") and (len(folded) > 1 or token.isupper()):
            is_verb = place == 0 and _is_verb(folded, said[1:2])
            opens = place == 0 or said[place - 1] in ".?!:"
            is_name = token[1:2].isupper() or (token[0].isupper() and not opens)
            found.setdefault(stem(folded), Word(folded, stem(folded), "verb" if is_verb else role, is_name, place))
    kept = list(found.values())[:MOST_WORDS]
    return Phrase(" ".join(token for token in said if token[0].isalnum()), _with_head(kept))


def _is_verb(word: str, following: list[str]) -> bool:
    return word in MAKING or word.endswith("ing") or any(each.casefold() in _OPENS_THING for each in following)


def _with_head(found: list[Word]) -> tuple[Word, ...]:
    head = next((word for word in reversed(found) if word.role == "thing"), None)
    return tuple(Word(w.text, w.stem, w.role, w.is_name, w.place, w is head) for w in found)


@lru_cache(maxsize=1)
def _making() -> frozenset[str]:
    return frozenset(map(stem, MAKING))
