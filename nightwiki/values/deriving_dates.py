"""Whether a date follows from the quoted evidence."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date, timedelta

from nightwiki.model.value import Value
from nightwiki.values import days, numbers
from nightwiki.values.comparing import covers, magnitude
from nightwiki.values.days import MONTH_NAME, WEEKDAY_NAME, WEEKDAYS, bounds, day_value
from nightwiki.values.finding import DATE_RULES, apply_rules, find_values
from nightwiki.values.found import Clock
from nightwiki.values.scanning import Scan
from nightwiki.values.units import BUSINESS_DAY, DAY, DURATION, MONTH

_NAMES_A_MONTH = re.compile(rf"(?<![a-z]){MONTH_NAME}(?![a-z])|[0-9][-/.][0-9]|q[1-4]")
_NAMES_A_YEAR = re.compile(r"[0-9]{4}|'[0-9]{2}|[-/.][0-9]+[-/.][0-9]")
_WEEKDAY = re.compile(rf"\b({WEEKDAY_NAME})s?\b")
_WEEK = re.compile(r"\b(this|next|last|following|the) week(?:end)?( after)?\b")
_TODAY = re.compile(r"\b(?:today|now|eod|cob|end of (?:the )?day|this (?:morning|afternoon|evening)|immediately)\b")
_STEPS = {
    r"(?:next|following|previous) day|day (?:after|before|later|earlier)|last night|tomorrow's|yesterday's": DAY,
    r"(?:following|previous) week|week (?:after|before|later|earlier)": 7 * DAY,
    r"couple (?:of )?days": 2 * DAY,
    r"couple (?:of )?weeks": 14 * DAY,
}


@dataclass
class _Clues:
    written_on: list[date] = field(default_factory=list)
    dates: list[Value] = field(default_factory=list)
    yearless: list[Value] = field(default_factory=list)
    day_numbers: set[float] = field(default_factory=set)
    weekdays: set[int] = field(default_factory=set)
    lengths: list[Value] = field(default_factory=list)


def date_follows(value: Value, evidence: Sequence[tuple[str, Clock]]) -> bool:
    if (claimed := bounds(value)) is None:
        return False
    clues = _Clues()
    for quote, clock in evidence:
        _gather(clues, quote, replace(clock, date_order=None))
    # A day supports its month, but a month supports no day of its own.
    if any(covers(value, read) for read in clues.dates):
        return True
    day = claimed[0]
    periods = [ends for read in clues.dates if (ends := bounds(read))]
    anchors = {*clues.written_on, *(first for first, last in periods if first == last)}
    if any(covers(value, replace(read, key=f"{day.year:04}{read.key[4:]}")) for read in clues.yearless):
        named = any(read.key[:4] == value.key[:4] for read in clues.dates)
        if named or any(abs((day - written).days) <= 366 for written in clues.written_on):
            return True
    if any(covers(value, moved) for length in clues.lengths for moved in _moved(anchors, periods, length)):
        return True
    if day != claimed[1]:
        return False
    distance = min((abs((day - anchor).days) for anchor in anchors), default=10**6)
    within = any(first <= day <= last for first, last in periods)
    if day.day in clues.day_numbers and (distance <= 62 or within):
        return True
    weeks = max((magnitude(length) / DAY for length in clues.lengths if length.unit == DURATION), default=0)
    return day.weekday() in clues.weekdays and (distance <= 14 + min(weeks, 56) or within)


def _gather(clues: _Clues, quote: str, clock: Clock) -> None:
    scan = Scan(quote, clock, expected=True)
    clues.written_on.append(scan.today)
    loose = list(quote)
    for found in apply_rules(DATE_RULES, scan):
        spelling = scan.folded[found.start : found.end]
        readings = [read for read in found.readings if read.type == "date"]
        clues.dates += readings
        if _NAMES_A_MONTH.search(spelling):
            loose[found.start : found.end] = " " * len(spelling)  # its day and weekday support no other date
            if not _NAMES_A_YEAR.search(spelling):
                clues.yearless += readings
    for found in find_values(quote, clock):
        if found.value.type == "time":
            loose[found.start : found.end] = " " * (found.end - found.start)
    rest = Scan("".join(loose), clock, expected=True)
    for found in apply_rules(numbers.RULES, rest):
        for read in found.readings:
            if read.unit in (DURATION, BUSINESS_DAY):
                clues.lengths.append(read)
            elif not read.unit:
                clues.day_numbers.add(magnitude(read))
    clues.weekdays.update(WEEKDAYS[name] for name in _WEEKDAY.findall(rest.folded))
    clues.lengths += [numbers.number(n, "", DURATION) for step, n in _STEPS.items() if re.search(step, rest.folded)]
    if _TODAY.search(rest.folded) and not re.search(r"from (?:now|today)|\bnow\b", rest.folded):
        clues.dates.append(day_value(scan.today))
    if not clues.weekdays:
        for which, after in _WEEK.findall(rest.folded):
            step = {"next": 1, "following": 1, "last": -1}.get(which, 0) + bool(after) * (2 if which == "the" else 1)
            monday = days.monday_of(scan.today) + timedelta(7 * step)
            clues.dates += [day_value(monday + timedelta(n)) for n in range(7)]


def _moved(anchors: set[date], periods: list[tuple[date, date]], length: Value) -> Iterator[Value]:
    """Each date of the evidence, moved either way by a length of time in it."""
    amount = magnitude(length)
    for count in (int(amount), -int(amount)):
        with suppress(OverflowError, ValueError):  # beyond the calendar's ends
            if length.unit == BUSINESS_DAY:
                if amount <= 400:
                    yield from (day_value(days.add_business_days(anchor, count)) for anchor in anchors)
            elif count % MONTH == 0:
                yield from (day_value(days.add_months(anchor, count // MONTH)) for anchor in anchors)
                yield from (days.month_value(days.add_months(first, count // MONTH)) for first, _ in periods)
            elif count % DAY == 0:
                yield from (day_value(anchor + timedelta(count // DAY)) for anchor in anchors)
