"""An instruction split into what it asks for and what it turns down."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from nightwiki.lessons.lexicon import SMALL
from nightwiki.lessons.local.cues import without_lead_in
from nightwiki.lessons.phrases import Word
from nightwiki.reading.local.words import cue, plain, stem
from nightwiki.values.scanning import words

_CLAUSE = re.compile(r"[,;:!?]\s|\.(?:\s|$)| [-—–]+ |—| but | so |[()]| and (?=use|put|go|just|send|write|keep)")
_REFUSAL = cue(
    r"""(?<!n't )(?:instead of|rather than|no longer|no need|not|never|no|don't|dont|doesn't|shouldn't
    |mustn't|can't|won't|isn't
    |aren't|stop|quit|avoid|without|skip|drop|ditch|omit|exclude|remove|forget|ignore|scrap|lose|cut|hates?|away from
    |(?:moved?|moving|switched) (?:off|from)|used to|dropped|got rid of)(?! (?:more|longer|later|less
    |fewer) than| forget| exceed
    | go over| just| only)"""
)
_REFUSED_AFTER = cue(
    r"""(?:leave|keep|take)s? (?:[\w']+ ){0,4}(?:out|off)|(?:is|are|been|was) (?:\w+ )?(?:gone|retired|dropped|banned
    |deprecated|cancelled|scrapped|dead|over)|has left|no longer|any ?more"""
)
_NUMBERS = {
    word: str(n)
    for n, word in enumerate(["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"])
}
_NUMBERS |= {"single": "1", "twelve": "12", "fifteen": "15", "twenty": "20", "thirty": "30", "sixty": "60"}
_UNITS = dict.fromkeys(("word", "page", "sentenc", "paragraph"), "length")
_UNITS |= dict.fromkeys(("day", "week", "month"), "days") | dict.fromkeys(("minut", "min", "hour"), "minutes")
_NUMBER = re.compile(r"\d+(?:[.:]\d+)?")
_WORD = re.compile(r"[^\W\d_][^\W_]*(?:'[a-z]{1,2})?")
_IDLE = words("forward future instead longer anymore stop remember prefer include keep add put rule actually changed")


@dataclass(frozen=True)
class Demand:
    text: str
    wanted: str
    refused: str


@lru_cache(maxsize=5_000)
def read_demand(rule: str) -> Demand:
    text = without_lead_in(plain(rule[:600]))
    wanted, refused = [], []
    for clause in _CLAUSE.split(text):
        match = _REFUSAL.search(clause)
        cut = 0 if _REFUSED_AFTER.search(clause) else match.start() if match else len(clause)
        wanted.append(clause[:cut])
        refused.append(clause[cut:])
    return Demand(text, *(", ".join(filter(None, parts)) for parts in (wanted, refused)))


def numbers_in(text: str) -> set[str]:
    spelled = {_NUMBERS[word] for word in re.findall(r"[a-z]+", text.casefold()) if word in _NUMBERS}
    return spelled | set(_NUMBER.findall(re.sub(r"(?<=\d),(?=\d{3})", "", text)))


def amounts_in(text: str) -> dict[str, str]:
    """For each unit, how many."""
    said = [_NUMBERS.get(word, word) for word in re.findall(r"[a-z]+|\d[\d.,]*(?<![.,])|%", text.casefold())]
    counted = ((stem(unit), number) for number, unit in pairwise(said) if number[0].isdigit() and unit not in SMALL)
    return {_UNITS.get(unit, unit): number + unit for unit, number in counted}


def words_in(text: str) -> list[Word]:
    found: dict[str, Word] = {}
    for place, match in enumerate(_WORD.finditer(text)):
        folded = match[0].casefold().partition("'")[0]
        if not (folded in SMALL or folded in _IDLE or folded in _NUMBERS or _REFUSAL.fullmatch(match[0])):
            is_name = match[0][0].isupper() and place > 0 and text[match.start() - 2] != "."
            found.setdefault(stem(folded), Word(folded, stem(folded), "thing", is_name, place))
    return list(found.values())[:24]
