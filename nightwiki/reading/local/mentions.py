"""Figures that answer nothing: parts of a name, turns of phrase, and the size or day of a change."""

import re
from math import isclose

from nightwiki.reading.local.segments import Segment
from nightwiki.reading.local.verbs import BASE, is_past, is_third_person
from nightwiki.reading.local.words import cue, is_content, kin
from nightwiki.values import Found, comparable
from nightwiki.values.comparing import dimension, magnitude
from nightwiki.values.units import DURATION

ARROW = re.compile(r"[`*\s]*(?:-+>|→|=>)[`*\s]*")
_STEP_BEFORE = cue(r"(?:by|another|extra|additional|further|slip\w*|pushed(?: back| out)?|delayed|back) \Z")
_STEP_AFTER = re.compile(
    r" (?:earlier|later|sooner|longer|shorter|more|less|fewer|ago|late|early|in a row|running)\b(?! than \d)"
)
_PER = cue(r"(?:per|for (?:every|each)|in the (?:first|last|past)|over the (?:last|past)|out of|top) \Z")
_SINCE = cue(
    r"(?:as of|as from|effective(?: from)?|since|with effect from|updated|dated|(?:day|week)s? (?:of|before|after)) \Z"
)
_ATTRIBUTIVE = re.compile(r"\w+-[a-z]", re.IGNORECASE)
_HAS_DIGIT = re.compile(r"\d")
_ONE_PERIOD = re.compile(r"an? (?:day|week|month|year)", re.IGNORECASE)
_FOR_A_TIME = cue(r"(?:within|for|to|is|be|now|after|least|most|than|of|takes?|lasts?|gets?|have|has|give \w+) \Z")
_NOTICE = re.compile(r"(?:'s)? (?:notice|before|ahead|after|in advance)")
_WHICH_ONE = cue(r"(?:for|on|with) an? \Z")
_NOUN_FOLLOWS = re.compile(r" [a-z]+\W*\Z")
_CAPITALISED = re.compile(r"(?<!\S)([A-Z][\w.]*\w) \Z")
_NOW = cue(r"today|tonight|yesterday|last \w+|.* ago")
_VERSION_CUE = cue(
    r"""(?:requires?|needs?|minimum|min|least|upgrad\w+|downgrad\w+|pin(?:ned|s)?|bump\w*|supports?|runs?|running|uses?
    |using|version|standardi[sz]\w+|mov\w+|target\w*)(?: \S+){0,4} \Z|(?:is|to|now|be) \Z"""
)
_SETTING = re.compile(r"(?:[=:→>|]|\b(?:is|are|be|to|at|of|now|than|stays?|remains?|about|only|it's|max|min))[`*\s]*\Z")
_ORDINAL = re.compile(r"(?:first|second|third|\w+th|\d+(?:st|nd|rd))\b", re.IGNORECASE)
_VAGUE = re.compile(
    r"(?:one|a couple|a few|a second|a minute|half)\b(?! (?:full |whole )?(?:hour|day|week|month|year|an? |in ))",
    re.IGNORECASE,
)
CHANGING = cue(
    r"""mov\w+|chang\w+|push\w+|slip\w*|rais\w+|lower\w*|cut|bump\w*|increas\w+|reduc\w+|extend\w+|shorten\w+|drop\w*
    |up|down|go(?:es|ing)?|went|gone|switch\w+|reschedul\w+|postpon\w+|brought|pull\w+|upgrad\w+|shift\w+|grow\w*|ris\w+"""
)


def is_aside(text: str, found: Found, all_found: list[Found]) -> bool:
    """It says when or by how much something changed, or is a turn of phrase."""
    written = text[found.start : found.end]
    if found.value.type == "date":
        spelled_out = any(
            other.value.type == "date"
            and 0 < other.start - found.end < 10
            and _HAS_DIGIT.search(text, other.start, other.end)
            for other in all_found
        )
        restated = spelled_out and not _HAS_DIGIT.search(written) and " to " not in text[found.end : found.end + 5]
        return bool(restated or _NOW.fullmatch(written) or _SINCE.search(text, 0, found.start))
    if found.value.type != "number":
        return False
    if any(_is_rounded(text, found, other) for other in all_found):
        return True
    step = _STEP_BEFORE.search(text, 0, found.start) and (len(all_found) > 1 or CHANGING.search(text))
    return bool(step or re.search(r" (?:more|extra) ", written) or _STEP_AFTER.match(text, found.end))


def _is_rounded(text: str, found: Found, exact: Found) -> bool:
    """As in "about a ton (980 kg)", where the brackets give the figure."""
    if text[found.end : exact.start] != " (" or not text.startswith(")", exact.end) or exact.value.type != "number":
        return False
    return comparable(found.value, exact.value) and isclose(magnitude(found.value), magnitude(exact.value), rel_tol=0.1)


def _follows_a_name(text: str, found: Found) -> bool:
    """In "Route 9 runs hourly", nothing is counted."""
    before = _CAPITALISED.search(text, 0, found.start)
    counted = text[found.start : found.end].split()[-1]
    if not before or dimension(found.value) or not is_third_person(counted):
        return False
    word = before[1].casefold()
    return is_content(word) and not (
        kin(word) or word in BASE or is_past(word) or is_third_person(word) or word.endswith("ing")
    )


def is_a_name(segment: Segment, found: Found, all_found: list[Found]) -> bool:
    """It belongs to the question, like the number in "version 3 ships in May" or in "per 100 orders"."""
    text, value = segment.words, found.value
    alone = not text[segment.body : found.start].strip("`* ")
    labelled = alone and segment.body > 0
    arrowed = ARROW.match(text, found.end)
    if value.type == "date":
        naming = text.startswith("'s", found.end) or text[: found.start].casefold().endswith(
            (" no ", " each ", " every ")
        )
        return naming or (len(value.key) == len("2000") and not labelled)
    if value.type == "version":
        dated = any(other.value.type == "date" for other in all_found)
        return dated or not (segment.body > 0 or arrowed or _VERSION_CUE.search(text, 0, found.start))
    if value.type != "number" or labelled:
        return False
    if _ATTRIBUTIVE.match(text, found.start) and not text[found.start].isalpha():
        # "A 14-day trial" says how long; "64-bit builds" and "12-hour shifts" say which.
        return dimension(value) != DURATION or not text[: found.start].casefold().endswith(("a ", "an "))
    if _ONE_PERIOD.fullmatch(text, found.start, found.end):
        return not (_FOR_A_TIME.search(text, 0, found.start) or _NOTICE.match(text, found.end))
    if (
        _WHICH_ONE.search(text, 0, found.start)
        and dimension(value) == DURATION
        and _NOUN_FOLLOWS.match(text, found.end)
    ):
        return True
    if _follows_a_name(text, found) or value.unit == "vote":
        return True
    if _PER.search(text, 0, found.start) or _ORDINAL.match(text, found.start) or _VAGUE.match(text, found.start):
        return True
    return not value.unit and not (arrowed or _SETTING.search(text, 0, found.start))
