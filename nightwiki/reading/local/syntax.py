"""The shape of a sentence, from its small words: whether it says something, tells someone what to do, or only names."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from nightwiki.reading.local.verbs import AUXILIARIES, BASE, is_past, is_third_person
from nightwiki.reading.local.words import cue
from nightwiki.values.scanning import words

Shape = Literal["statement", "instruction", "phrase", "dangling"]
"""A `phrase` names a thing. What is `dangling` has lost its subject or its main clause."""

_WORD = re.compile(r"[^\W_][\w'./@-]*(?<![.-])|[,:]")
_BRACKETED = re.compile(r"\([^()]*\)")
_SUBJECTS = words("i we you they he she it everyone everybody nobody anyone someone")
_DETERMINERS = words("a an the our your their its his her my every each no any some all these those new")
_PREPOSITIONS = words(
    """about after at before between by during for from in into like of on over per since through to under until via
    with within without"""
)
_SUBORDINATE = words("if when whenever unless although because while once as whether where how why what which who")
_SOFTENING = words("please just always never then first simply also don't do not")
_POINTING = cue(
    r"""(?:these|those)(?! days\W*\Z)|this(?! (?:week|month|year|quarter|coming|spring|summer|autumn|fall|winter|term
    |season|morning|afternoon|evening|(?:mon|tue|wed|thu|fri|sat|sun)\w*))|the (?:following|above|latter|former|same)
    |as follows|(?:listed|shown|see|described) (?:above|below)|(?:do|does|did|of|for|like|on|with) that(?!\s\w)"""
)
_PRONOUN = cue(r"it|its|them|they|he|she|him|(?<=ed )one(?= (?:in|on|at|for)\b)")
_EMPTY_IT = re.compile(r"it (?:\w+ ){0,2}(?:takes?|costs?)\b", re.IGNORECASE)


@lru_cache(maxsize=4000)
def shape_of(text: str) -> Shape:
    said = _WORD.findall(_BRACKETED.sub("", text).casefold())
    if not said:
        return "phrase"
    if _instructs(said):
        return "instruction"
    if said[0] in _SUBORDINATE | _PREPOSITIONS:
        rests = (said[place + 1 :] for place, word in enumerate(said[:-1]) if word in ",:")
        if any(map(_instructs, rests)):
            return "instruction"
        # The verb of "if it rains" is not the main one.
        return "statement" if _verbs(said) > (said[0] in _SUBORDINATE) else "dangling"
    if said[0] in AUXILIARIES and "'s" not in said[0]:
        return "dangling"
    if _verbs(said):
        return "statement"
    return "dangling" if is_past(said[0]) or said[0].endswith("ing") else "phrase"


def points_outside(text: str) -> bool:
    """Whether it leans on something that it does not name: "these", or an "it" with nothing before it to mean."""
    if _POINTING.search(text):
        return True
    pronoun = _PRONOUN.search(text)
    if not pronoun or _EMPTY_IT.match(text, pronoun.start()):
        return False
    small = _SUBJECTS | _DETERMINERS | _PREPOSITIONS | _SUBORDINATE | _SOFTENING | AUXILIARIES | BASE
    return all(word in small or is_past(word) for word in _WORD.findall(text[: pronoun.start()].casefold()))


def is_narrative(text: str) -> bool:
    """Whether it only tells what once happened."""
    said = _WORD.findall(_BRACKETED.sub("", text).casefold())
    verbs = [word for before, word in pairwise(said) if _is_finite(word, before, final=False)]
    return (
        len(verbs) > 0
        and all(is_past(word) or word in ("was", "were", "did", "had") for word in verbs)
        and len(said) > 6
    )


def _instructs(said: list[str]) -> bool:
    start = next((place for place, word in enumerate(said) if word not in _SOFTENING), 0)
    verb, following = [*said[start : start + 2], ""][:2]
    if verb not in BASE or following in (":", "of"):
        return False
    # "Launch is in May" and "Test results arrive daily" begin with nouns.
    return start > 0 or following in _DETERMINERS | _SUBJECTS or not _verbs(said[:4])


def _verbs(said: list[str]) -> int:
    """How many finite verbs it seems to have."""
    count, last = 0, -3
    for place, word in enumerate(said):
        before = said[place - 1] if place else "to"
        if before in ("who", "which", "that") and place > 1:
            last = place
        elif _is_finite(word, before, place == len(said) - 1):
            count, last = count + (place - last > 2), place
    return count


def _is_finite(word: str, before: str, final: bool) -> bool:
    if word.endswith(("'ll", "'re", "'ve", "'m", "'d")) or word in ("it's", "that's", "there's"):
        return True
    if before in _PREPOSITIONS or before in _DETERMINERS:
        return False
    if word in AUXILIARIES or (before in _SUBJECTS and word.isalpha() and word not in _PREPOSITIONS):
        return True
    if before.isdigit() and final:
        return False
    plural = before.endswith("s") or before in ("people", "staff", "children", "now")
    return (is_third_person(word) or is_past(word) or (word in BASE and plural)) and not final
