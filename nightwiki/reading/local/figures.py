"""Which of a segment's dates, times, numbers and versions are answers, and which are old answers or mere names."""

import re
from dataclasses import replace
from typing import Literal

from nightwiki.model.value import Value
from nightwiki.reading.local.answer import Answer, Span
from nightwiki.reading.local.clauses import clause_around
from nightwiki.reading.local.mentions import ARROW, CHANGING, is_a_name, is_aside
from nightwiki.reading.local.segments import Segment
from nightwiki.reading.local.words import cue
from nightwiki.values import Clock, Found, comparable, find_values, same_value
from nightwiki.values.comparing import dimension

MOST_ANSWERS = 4
_ONWARD = re.compile(r"[^.;]{0,30}?\b(?:to|until)\b[`*\s]*(?:the |about |\w+day,? )?")
_FROM = cue(r"from(?: the| about)?[`* ]*\Z")
_FORMER = cue(
    r"""(?:instead of|rather than|in place of|not|(?:up|down) from|was|were|previously|formerly|originally|used to be
    |no longer|replaces|old)(?: on| at| the| by| in)?[`* ]*\Z"""
)
_WEEKDAY = re.compile(r"(?:this |next )?(?:[a-z]+day|mon|tues?|wed|thu(?:rs)?|fri|sat|sun|tomorrow)", re.IGNORECASE)
_PLANNED = cue(r"(?:to|until|be on|is on|is now) \Z")
_YEAR = re.compile(r"\d{4}|'\d\d")
_PLAN = cue(
    r"will|plan\w*|target\w*|expect\w*|due|deadline|launch\w*|ships?|releas\w+|live|starts?|begins?|opens?|next"
)
_SLASHED = re.compile(r"\b(\d\d?)/(\d\d?)/\d\d")


def find_figures(segment: Segment, clock: Clock, *, timeless: bool = False) -> list[Answer]:
    """In a `timeless` text, such as a handbook, "on Monday" means any Monday."""
    text = segment.words
    found = [each for each in find_values(text, clock) if each.start >= segment.body]
    found = [_looking_ahead(text, each, clock) for each in _with_ranges(text, found)]
    if timeless:
        found = [kept for each in found if (kept := _without_a_today(text, each))]
    asides = [each for each in found if is_aside(text, each, found)]
    figures = [each for each in found if each not in asides and not is_a_name(segment, each, found)]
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


def _without_a_today(text: str, found: Found) -> Found | None:
    """In standing text, "in a year" is a length of time, and "in January" every January unless a plan is told."""
    if found.value.type != "date":
        return found
    if _WEEKDAY.fullmatch(text, found.start, found.end):
        return None
    if length := next((value for value in found.others if value.type == "number"), None):
        return Found(found.start, found.end, length)
    recurs = len(found.value.key) < len("2000-01-01") and not _YEAR.search(text, found.start, found.end)
    return None if recurs and not _PLAN.search(text) else found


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


def _successor(text: str, old: Found, figures: list[Found]) -> Found | None:
    """The figure that the words put in the place of this one."""
    rivals = [each for each in figures if comparable(each.value, old.value) and not same_value(each.value, old.value)]
    if following := next((each for each in rivals if each.start > old.start), None):
        between = text[old.end : following.start]
        moved = _FROM.search(text, 0, old.start) and _ONWARD.fullmatch(between) and CHANGING.search(text)
        if moved or ARROW.fullmatch(between):
            return following
    earlier = [each for each in rivals if each.start < old.start]
    if earlier and _FROM.search(text, 0, old.start) and old.start - earlier[-1].end < 12 and CHANGING.search(text):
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
