"""A request taken apart: its words, and the part that each plays."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from nightwiki.lessons.lexicon import COMPOUNDS, MAKING, OCCASIONS, SMALL, VAGUE, act_of, kind_of
from nightwiki.reading.local.words import cue, plain, stem
from nightwiki.values.scanning import words

Role = Literal["verb", "thing", "party", "detail"]
"""In "send the invoice to Acme about the repairs": send, invoice, Acme, repairs."""

MOST_WORDS = 24
_TOKEN = re.compile(r"[^\W_]+(?:'[a-z]{1,2})?")
_CLAUSE = re.compile(r"[,:;()?!—–]|\.(?!\w)| - ")
_COMPOUNDS = [(cue(pattern), word) for pattern, word in COMPOUNDS.items()]
_NUMBERED = re.compile(
    r"\b[A-Z]{2,8}-\d+\b|(?<![\w.])#?(?:v|q|h|fy|w|wk|rc)?\d[\w.,/%-]*(?<![.,])|(?<=\w)-?\d{3,}\b"
    r"|(?-i:(?<=[a-z] )May\b)"
    r"|\b(?:this|last|next) (?:week|month|quarter|year|sprint)(?:'s)?|\b(?:week|sprint|issue|episode) \d+",
    re.IGNORECASE,
)
_ASKING = cue(
    r"""^(?:(?:hi|hiya|hey|hello|yo|morning|good (?:morning|afternoon|evening))(?: there| again)?|ok(?:ay)?|so|right|now
    |alright|next(?: up)?(?=[,:])|then|and|also|please|pls|quick (?:one|question|favou?r)|(?:can|could|would|will)
    [ ](?:you|u|we)(?: mind)?|(?:i|we)(?:'d| would)? (?:need|want|like|have|love)(?: you)? to|help me(?: to| with)?
    |(?:it's )?time (?:to|for)|let's|go ahead and|when you (?:get|have) a \w+|just|quickly|kindly|how do (?:i|we))"""
)
_TO_PARTY = words("for to with from on in into at of against between after before")
_TO_DETAIL = words(
    "about regarding re that which who whose because since so saying telling covering explaining "
    "announcing asking where why"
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
    link: str = ""
    """The preposition that it stands under."""
    is_head: bool = False
    """The word that says what kind of thing is asked for."""

    @property
    def is_light(self) -> bool:
        return self.text == "new" or (self.role == "verb" and self.stem in _making())

    @property
    def is_vague(self) -> bool:
        return self.text in VAGUE


@dataclass(frozen=True, slots=True)
class Phrase:
    text: str
    """Without the asking and the occasion."""
    words: tuple[Word, ...]

    @property
    def gist(self) -> str:
        return " ".join(word.text for word in self.words if not word.is_light)

    @property
    def core(self) -> str:
        """What to do and to what, without for whom or about what."""
        own = (word for word in self.words if word.role in ("verb", "thing"))
        return " ".join(word.text for word in own if not word.is_light and not word.is_name) or self.gist


def without_asking(text: str) -> str:
    while match := _ASKING.match(text):
        text = text[match.end() :].lstrip(" ,.!:;-—–")
    return text


def is_verb(word: str) -> bool:
    return stem(word) in _making() or bool(act_of(stem(word)))


@lru_cache(maxsize=5_000)
def read_phrase(text: str) -> Phrase:
    text = plain(text[:600])
    for pattern, joined in _COMPOUNDS:
        text = pattern.sub(joined, text)
    text = _NUMBERED.sub(" ", text)
    clauses = [said for clause in _CLAUSE.split(text) if (said := _tokens(clause))]
    read = [_read_clause(said, 100 * place) for place, said in enumerate(clauses)]
    main = max(read, key=_asks_for_something, default=[])
    found: dict[str, Word] = {}
    for word in (*main, *(replace(word, role="detail") for each in read if each is not main for word in each)):
        found.setdefault(word.stem, word)
    return Phrase(" ".join(token for said in clauses for token in said), _with_head(list(found.values())[:MOST_WORDS]))


def _tokens(clause: str) -> list[str]:
    said = _TOKEN.findall(without_asking(clause.strip()))
    return [token for token in said if token.casefold().removesuffix("'s") not in OCCASIONS]


def _read_clause(said: list[str], start: int) -> list[Word]:
    found: list[Word] = []
    role: Role = "thing"
    link = ""
    for place, token in enumerate(said):
        folded = token.casefold().partition("'")[0]
        has_thing = any(word.role == "thing" and not word.is_light for word in found)
        if folded in _TO_DETAIL and has_thing:
            role, link = "detail", "about"
        elif folded in _TO_PARTY and has_thing and role != "detail":
            role, link = "party", folded
        elif place == 0 and _opens_with_verb(said):
            found.append(Word(folded, stem(folded), "verb", False, start))
        elif folded not in SMALL and not token.endswith("n't") and (len(folded) > 1 or token.isupper()):
            opens = place == 0 and not token.endswith("'s")
            is_name = token[0].isupper() and not opens and not kind_of(stem(folded))
            found.append(Word(folded, stem(folded), role, is_name, start + place, link))
    return found


def _opens_with_verb(said: list[str]) -> bool:
    """ "Release the app" does, and "release notes" does not."""
    first, second = said[0].casefold(), "".join(said[1:2]).casefold()
    if first in MAKING or (first.endswith("ing") and is_verb(first)):
        return first != "new"
    if second in _OPENS_THING:
        return first not in SMALL
    return is_verb(first) and not (kind_of(stem(first)) and (kind_of(stem(second)) or second in ("for", "of", "")))


def _asks_for_something(clause: list[Word]) -> tuple[bool, bool, bool]:
    has_thing = any(word.role == "thing" and not word.is_light for word in clause)
    return has_thing and clause[0].role == "verb", any(kind_of(word.stem) for word in clause), has_thing


def _with_head(found: list[Word]) -> tuple[Word, ...]:
    things = [word for word in found if word.role == "thing"]
    head = max(reversed(things), key=lambda word: (bool(kind_of(word.stem)), not word.is_vague), default=None)
    return tuple(replace(word, is_head=word is head) for word in found)


@lru_cache(maxsize=1)
def _making() -> frozenset[str]:
    return frozenset(map(stem, MAKING))
