"""Whether a value follows from the quoted evidence: no to what is invented, yes to every defensible reading."""

import re
from collections.abc import Sequence
from datetime import timedelta

from nightwiki.model.value import Value
from nightwiki.values import numbers, times
from nightwiki.values.comparing import close, dimension, magnitude, same_value
from nightwiki.values.deriving_dates import date_follows
from nightwiki.values.finding import apply_rules, find_values
from nightwiki.values.found import Clock
from nightwiki.values.noise import blank_noise
from nightwiki.values.numerals import CARDINALS, read_amount, written_amount
from nightwiki.values.scanning import Scan
from nightwiki.values.units import BUSINESS_DAY, CURRENCIES, DAY, DURATION, PERIODS
from nightwiki.values.versions import VERSION, version_value
from nightwiki.values.zones import MINUTES_A_DAY, time_of_day

Evidence = Sequence[tuple[str, Clock]]

_IMPLIED = {
    r"free|no|none|nothing|nil|waiv\w+|without|same[- ]day|instant\w*|immediate\w*": numbers.number(0, ""),
    r"single|once|sole|next[- ](?:business |working )?day": numbers.number(1, ""),
    r"couple|pair|both|double\w*": numbers.number(2, ""),
    r"triple\w*": numbers.number(3, ""),
    r"half|halv\w+": numbers.number(50, "", "%"),
    r"a quarter": numbers.number(25, "", "%"),
    r"all|every(?:one|body)|full\w*": numbers.number(100, "", "%"),
    r"a minute|(?:every|each) minute": numbers.number(60, "", DURATION),
    r"hourly|(?:every|each|the) hour": numbers.number(PERIODS["hour"], "", DURATION),
    r"daily|nightly|overnight|(?:every|each) (?:day|night)": numbers.number(DAY, "", DURATION),
    r"weekly|(?:every|each) week": numbers.number(PERIODS["week"], "", DURATION),
    r"fortnightly|bi-?weekly|every other week": numbers.number(2 * PERIODS["week"], "", DURATION),
    r"monthly|(?:every|each) month": numbers.number(PERIODS["month"], "", DURATION),
    r"quarterly|(?:a|every|each) quarter": numbers.number(PERIODS["quarter"], "", DURATION),
    r"yearly|annual\w*|(?:every|each) year": numbers.number(PERIODS["year"], "", DURATION),
}
_IN_A_TERM = re.compile(
    r"(?:\b[a-z]\+|\bnet-?|\bx|[_=:/+-]|\b(?=[0-9]{1,2}[cp]\b))([0-9]{1,12}(?:\.[0-9]{1,6})?)(?![0-9])"
)
_SUBUNITS = {DURATION: (0.001, 60, 3600, DAY), "%": (100,), "bytes": (10**3, 10**6)}
"""What a bare number in a setting may be counting, in base units."""
_DOTTED_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:\.\d{3}){1,4}(?!\.?\d)")
_DOTTED_DAY = re.compile(r"(?<![\d.])(\d\d?)\.(\d\d?)\.(?!\d)")
_VERSION = re.compile(rf"(?<![0-9.]){VERSION}(?!\.?[0-9])", re.ASCII)


def derivable(value: Value, evidence: Evidence) -> bool:
    """Whether the quotes, each with the clock of its record, support the value. True for types that are only words."""
    evidence = [*evidence, *((other, clock) for quote, clock in evidence if (other := _continental(quote)) != quote)]
    match value.type:
        case "date":
            return date_follows(value, evidence)
        case "time":
            return _time_follows(value, evidence)
        case "number":
            return any(_supports(read, value) for quote, clock in evidence for read in _numbers_in(quote, clock))
        case "version":
            spellings = (match for quote, _ in evidence for match in _VERSION.finditer(blank_noise(quote).lower()))
            return any(version_value(match, "").key == value.key for match in spellings)
        case _:
            return True


def _continental(quote: str) -> str:
    """As it reads if its writer groups thousands with points, and ends a day and month with one."""
    return _DOTTED_DAY.sub(r"\1/\2", _DOTTED_THOUSANDS.sub(lambda number: number[0].replace(".", ""), quote))


def _numbers_in(quote: str, clock: Clock) -> list[Value]:
    scan = Scan(quote, clock, expected=True)
    # The digits of "17 April" and "16:00" are spoken for; those of "the 5th" and "in 3 days" are not.
    taken = [
        found
        for found in find_values(quote, clock)
        if (found.value.type == "time" and re.search(":|m", scan.folded[found.start : found.end]))
        or (
            found.value.type == "date"
            and not re.match(r"the \S+\Z|.*(?:day|week|month|year)s?\b", scan.folded[found.start : found.end])
        )
    ]
    read = [
        value
        for found in apply_rules(numbers.RULES, scan)
        if not any(other.start <= found.start < other.end for other in taken)
        for value in found.readings
    ]
    read += [
        numbers.number(read_amount(term[1]), term[1])
        for term in _IN_A_TERM.finditer(scan.folded)
        if not any(other.start <= term.start() < other.end for other in taken)
    ]
    return read + [value for pattern, value in _IMPLIED.items() if re.search(rf"\b(?:{pattern})\b", scan.folded)]


def _supports(read: Value, value: Value) -> bool:
    if same_value(read, value):
        return True
    amount, measured = magnitude(read), dimension(value)
    if not dimension(read):
        written = written_amount(value.text)
        if close(amount, magnitude(value)) and not (read.unit and measured == DURATION):
            return "/" not in read.unit or "/" not in value.unit
        if measured and written is not None and close(amount, float(written)):
            return True
        factors = (0.01,) if measured in CURRENCIES else _SUBUNITS.get(measured, ())
        return not read.unit and bool(read.text) and any(close(amount * f, magnitude(value)) for f in factors)
    if {dimension(read), measured} == {DURATION, BUSINESS_DAY}:
        return close(*(magnitude(v) / (DAY if dimension(v) == DURATION else 1) for v in (read, value)))
    if dimension(read) == "USD" and measured in CURRENCIES:
        # "$" and "cents" belong to many currencies.
        shared = "cent" in read.text or measured in ("CAD", "AUD", "NZD", "SGD", "HKD", "MXN")
        return measured != "USD" and shared and close(amount, magnitude(value))
    return False


def _time_follows(value: Value, evidence: Evidence) -> bool:
    if (claimed := time_of_day(value)) is None:
        return False
    spans = [
        magnitude(read) / 60
        for quote, clock in evidence
        for read in _numbers_in(quote, clock)
        if read.unit == DURATION and magnitude(read) < DAY
    ]
    shifts = {0, *spans, *(-span for span in spans)}
    for quote, clock in evidence:
        scan = Scan(quote, clock, expected=True)
        dates = [found for found in find_values(quote, clock) if found.value.type == "date"]
        for found in apply_rules(times.RULES, scan):
            if any(date.start <= found.start < date.end for date in dates):
                continue
            for reading in found.readings:
                if same_value(reading, value):
                    return True
                if (read := time_of_day(reading)) is None:
                    continue
                alike = not read.zone or not claimed.zone or read.zone == claimed.zone
                if alike and claimed.minutes in {(read.minutes + shift) % MINUTES_A_DAY for shift in shifts}:
                    return True
                team = (clock.now.utcoffset() or timedelta()) // timedelta(minutes=1)
                if bool(read.zone) != bool(claimed.zone):  # the one with no zone is on the team's clock
                    zoned, local = (read, claimed) if read.zone else (claimed, read)
                    if (zoned.utc + team) % MINUTES_A_DAY == local.minutes:
                        return True
        if claimed.minutes % 720 in _spoken_times(scan.folded):
            return True
    return False


def _spoken_times(text: str) -> set[int]:
    """Such as "half past four" and "at ten", as minutes on a twelve-hour clock."""
    past = {"half past": 30, "half": 30, "quarter past": 15, "quarter to": -15, "at": 0, "to": 0, "by": 0}
    spoken = re.findall(r"\b(half past|half|quarter past|quarter to|at|to|by) ([a-z]+|[0-9]{1,2})\b(?! ?[ap]m)", text)
    return {
        ((CARDINALS.get(hour) or int(hour)) * 60 + past[lead]) % 720
        for lead, hour in spoken
        if CARDINALS.get(hour) or (hour.isdigit() and past[lead])
    }
