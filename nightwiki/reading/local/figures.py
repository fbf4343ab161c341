"""Which of a segment's dates, times, numbers and versions are answers, and which are old answers or mere names."""

import re
from dataclasses import replace
from typing import Literal

from nightwiki.model.value import Value
from nightwiki.reading.local.answer import Answer, Span
from nightwiki.reading.local.clauses import clause_around
from nightwiki.reading.local.segments import Segment
from nightwiki.reading.local.words import cue
from nightwiki.values import Clock, Found, comparable, find_values, same_value
from nightwiki.values.comparing import dimension
from nightwiki.values.units import DURATION

MOST_ANSWERS = 4

_ARROW = re.compile(r"[`*\s]*(?:-+>|→|=>)[`*\s]*")
_ONWARD = re.compile(r"[^.;]{0,30}?\b(?:to|until)\b[`*\s]*(?:the |about |\w+day,? )?")
_FROM = cue(r"from(?: the| about)?[`* ]*\Z")
_FORMER = cue(
    r"""(?:instead of|rather than|in place of|not|(?:up|down) from|was|were|previously|formerly|originally|used to be
    |no longer|replaces|old)(?: on| at| the| by| in)?[`* ]*\Z"""
)
_STEP_BEFORE = cue(r"(?:by|another|extra|additional|further|slip\w*|pushed(?: back| out)?|delayed|back) \Z")
_STEP_AFTER = re.compile(
    r" (?:earlier|later|sooner|longer|shorter|more|less|fewer|ago|late|early|in a row|running)\b(?! than \d)"
)
_PER = cue(r"(?:per|for (?:every|each)|in the (?:first|last|past)|over the (?:last|past)|out of) \Z")
_SINCE = cue(r"(?:as of|as from|effective(?: from)?|since|with effect from|updated|dated) \Z")
_WEEKDAY = re.compile(r"(?:this |next )?(?:[a-z]+day|mon|tues?|wed|thu(?:rs)?|fri|sat|sun|tomorrow)", re.IGNORECASE)
_ATTRIBUTIVE = re.compile(r"\w+-[a-z]", re.IGNORECASE)
_PLANNED = cue(r"(?:to|until|be on|is on|is now) \Z")
_HAS_DIGIT = re.compile(r"\d")
_SLASHED = re.compile(r"\b(\d\d?)/(\d\d?)/\d\d")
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
_CHANGING = cue(
    r"""mov\w+|chang\w+|push\w+|slip\w*|rais\w+|lower\w*|cut|bump\w*|increas\w+|reduc\w+|extend\w+|shorten\w+|drop\w*
    |up|down|go(?:es|ing)?|went|gone|switch\w+|reschedul\w+|postpon\w+|brought|pull\w+|upgrad\w+|shift\w+|grow\w*|ris\w+"""
)


def find_figures(segment: Segment, clock: Clock, *, timeless: bool = False) -> list[Answer]:
    """In a `timeless` text, such as a handbook, "on Monday" means any Monday."""
    text = segment.words
    found = [each for each in find_values(text, clock) if each.start >= segment.body]
    found = [_looking_ahead(text, each, clock) for each in _with_ranges(text, found)]
    if timeless:
        found = [
            each for each in found if each.value.type != "date" or not _WEEKDAY.fullmatch(text, each.start, each.end)
        ]
    asides = [each for each in found if _is_aside(text, each, found)]
    figures = [each for each in found if each not in asides and not _is_a_name(segment, each, found)]
    former = {new: old for old in figures if (new := _successor(text, old, figures))}
    figures = [each for each in figures if each not in former.values() and not _FORMER.search(text, 0, each.start)]
    figures = [each for each in figures if not _repeats(each, figures)]
    if len(figures) > MOST_ANSWERS:
        return []
    answers = []
    for each in figures:
        span, old = _span(each), former.get(each)
        clause = clause_around(segment, span, [_span(other) for other in figures if other is not each])
        if old:
            clause = min(clause[0], old.start), max(clause[1], old.end)
        beside = [other for other in figures if other is not each and clause[0] <= other.start < clause[1]]
        masked = [*asides, *former.values(), *(other for other in figures if other is not each)]
        listed = segment.form == "cell" and any(comparable(other.value, each.value) for other in beside)
        answer = Answer(
            _shown(each.value, old), span, clause, tuple(map(_span, masked)), weak=listed or _yields(each, beside)
        )
        answer = replace(answer, otherwise=next((v.key for v in each.others if v.type == each.value.type), ""))
        answers.append(replace(answer, replaces=old.value, changes=True) if old else answer)
    return answers


def date_order_in(text: str) -> Literal["dmy", "mdy"] | None:
    """One 29/06/2026 shows how the writer means 06/07/2026."""
    pairs = [(int(first), int(second)) for first, second in _SLASHED.findall(text)]
    day_first, month_first = (any(pair[place] > 12 for pair in pairs) for place in (0, 1))
    return None if day_first == month_first else "dmy" if day_first else "mdy"


def _span(found: Found) -> Span:
    return found.start, found.end


def _looking_ahead(text: str, found: Found, clock: Clock) -> Found:
    """In "back to the 8th", said on the 12th, next month's is meant."""
    today = clock.now.date().isoformat()
    if found.value.type != "date" or found.value.key >= today or not _PLANNED.search(text, 0, found.start):
        return found
    coming = next((value for value in found.others if value.type == "date" and value.key >= today), None)
    return Found(found.start, found.end, coming) if coming else found


def _with_ranges(text: str, found: list[Found]) -> list[Found]:
    """The two ends of "between 3 and 5 days" are one figure."""
    joined: list[Found] = []
    for each in found:
        first = joined[-1] if joined else None
        if first and text[: first.start].endswith("between ") and text[first.end : each.start] == " and ":
            joined[-1] = Found(first.start, each.end, replace(first.value, text=text[first.start : each.end]))
        else:
            joined.append(each)
    return joined


def _is_aside(text: str, found: Found, all_found: list[Found]) -> bool:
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
    step = _STEP_BEFORE.search(text, 0, found.start) and (len(all_found) > 1 or _CHANGING.search(text))
    return bool(step or re.search(r" (?:more|extra) ", written) or _STEP_AFTER.match(text, found.end))


def _is_a_name(segment: Segment, found: Found, all_found: list[Found]) -> bool:
    """It belongs to the question, like the number in "version 3 ships in May" or in "per 100 orders"."""
    text, value = segment.words, found.value
    alone = not text[segment.body : found.start].strip("`* ")
    labelled = alone and segment.body > 0
    arrowed = _ARROW.match(text, found.end)
    if value.type == "date":
        return len(value.key) == len("2000") and not labelled
    if value.type == "version":
        dated = any(other.value.type == "date" for other in all_found)
        return dated or not (segment.body > 0 or arrowed or _VERSION_CUE.search(text, 0, found.start))
    if value.type != "number" or labelled:
        return False
    if _ATTRIBUTIVE.match(text, found.start) and not text[found.start].isalpha():
        # "A 14-day trial" says how long; "64-bit builds" and "12-hour shifts" say which.
        return dimension(value) != DURATION or not text[: found.start].casefold().endswith(("a ", "an "))
    if _PER.search(text, 0, found.start) or _ORDINAL.match(text, found.start) or _VAGUE.match(text, found.start):
        return True
    return not value.unit and not (arrowed or _SETTING.search(text, 0, found.start))


def _successor(text: str, old: Found, figures: list[Found]) -> Found | None:
    """The figure that the words put in the place of this one."""
    rivals = [each for each in figures if comparable(each.value, old.value) and not same_value(each.value, old.value)]
    if following := next((each for each in rivals if each.start > old.start), None):
        between = text[old.end : following.start]
        moved = _FROM.search(text, 0, old.start) and _ONWARD.fullmatch(between) and _CHANGING.search(text)
        if moved or _ARROW.fullmatch(between):
            return following
    earlier = [each for each in rivals if each.start < old.start]
    if earlier and _FROM.search(text, 0, old.start) and old.start - earlier[-1].end < 12 and _CHANGING.search(text):
        return earlier[-1]
    return (earlier[-1] if earlier else following) if _FORMER.search(text, 0, old.start) else None


def _repeats(found: Found, figures: list[Found]) -> bool:
    return any(other.start > found.start and other.value == found.value for other in figures)


def _yields(found: Found, beside: list[Found]) -> bool:
    """Of figures in one clause, the most telling is the answer, and of equals the first."""

    def rank(each: Found) -> tuple[int, int]:
        value = each.value
        return 3 if value.type == "date" else 2 if value.type == "time" or dimension(value) else 1, -each.start

    return any(rank(other) > rank(found) for other in beside)


def _shown(value: Value, old: Found | None) -> Value:
    """In "from 30 seats to 14", the 14 are seats."""
    if old and value.type == "number" and not value.unit and not dimension(old.value):
        return replace(value, unit=old.value.unit)
    return value
