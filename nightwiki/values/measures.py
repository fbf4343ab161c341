"""What follows an amount: a scale, a unit, a counted noun, a rate."""

import re
from decimal import Decimal
from typing import NamedTuple

from nightwiki.values.grammar import FUNCTION_WORDS, is_plural, singular
from nightwiki.values.numerals import SUFFIXES
from nightwiki.values.scanning import END, Scan, any_of
from nightwiki.values.units import CURRENCIES, DURATION, PERIODS, UNITS, Unit

SPELLED_UNIT = re.compile(rf"\+?[ -]?({any_of(UNITS)})(?!\w|'[a-z])")
_SUFFIX = re.compile(rf"{any_of(SUFFIXES)}\b")
_SMALLER = re.compile(
    r"(?:,? (?:and )?)?([0-9]{1,2}) ?(hours?|hrs?|h|minutes?|mins?|m|seconds?|secs?|s|days?)(?![a-z])"
)
_NOUNS = re.compile(r"\+?([ -])([a-z][a-z-]{1,24})(?: ([a-z][a-z-]{1,24}))?(?: ([a-z]{2,24}))?(?![\w-])")
_PERIODS = {name: name for name in PERIODS} | {"s": "second", "sec": "second", "min": "minute", "h": "hour"}
_PERIODS |= {"hr": "hour", "d": "day", "wk": "week", "mo": "month", "yr": "year", "annum": "year", "hourly": "hour"}
_PERIODS |= {"daily": "day", "weekly": "week", "monthly": "month", "yearly": "year", "annually": "year"}
_RATE = re.compile(
    rf"(?:(?: ?/ ?| per )[a-z]{{2,16}})??"
    rf"(?: ?/ ?| per | an? | each | every | (?=[a-z]+ly\b))({any_of(_PERIODS)})\b(?! ago)"
)
_NAMED_RATE = re.compile(r" ?(rps|qps|tps|rpm)\b")
_SHORT_NOUN = re.compile(r" ?([a-z]{3,12})(?= ?/| per )")
_NAMED_RATES = {"rps": "request/second", "qps": "query/second", "tps": "transaction/second", "rpm": "request/minute"}
_ENDS = re.compile(END + r"(?!-\w)(?! ?[*=^] ?\w)")


class Measure(NamedTuple):
    end: int
    amount: Decimal
    unit: str


def read_measures(scan: Scan, end: int, amount: Decimal, currency: str) -> list[Measure]:
    """The readings of what follows an amount, likeliest first."""
    text = scan.folded
    if suffix := _SUFFIX.match(text, end):
        counts = is_plural(word := scan.word_after(suffix.end())) and word not in FUNCTION_WORDS
        if currency or counts or suffix[0] not in ("m", "mm", "b") or scan.text[end].isupper() or word in UNITS:
            amount, end = amount * SUFFIXES[suffix[0]], suffix.end()
        elif suffix[0] == "m":
            readings = ((60, DURATION), (10**6, ""), (1, "length"))
            return [Measure(end + 1, amount * factor, unit) for factor, unit in readings]
    if named := _NAMED_RATE.match(text, end):
        return [Measure(named.end(), amount, _NAMED_RATES[named[1]])]
    spelled = SPELLED_UNIT.match(text, end)
    if currency:
        if spelled and spelled[1].upper() in CURRENCIES:
            currency, end = spelled[1].upper(), spelled.end()
        measure = Measure(end, amount, currency)
    elif joined := _joined_duration(text, end, amount):
        measure = joined
    elif spelled and _is_a_unit(spelled, scan):
        measure = _converted(spelled.end(), amount, UNITS[spelled[1]])
    elif text[end : end + 1] in ("x", "×") and not text[end + 1 : end + 2].isalnum():
        measure = Measure(end + 1, amount, "time")
    else:
        measure = _counted(text, end, amount)
    if rate := _RATE.match(text, measure.end):
        return [Measure(rate.end(), measure.amount, f"{measure.unit}/{_PERIODS[rate[1]]}")]
    if not measure.unit and not _ENDS.match(text, measure.end):
        return []
    if currency and text[end : end + 1].isalnum():
        return []
    if spelled and spelled[1].startswith("pound"):
        return [measure, _converted(measure.end, amount, UNITS["lb"])]
    return [measure]


def _is_a_unit(spelled: re.Match[str], scan: Scan) -> bool:
    """One letter is a unit only in lower case, which leaves out 3D and 5G."""
    letter = scan.text[spelled.start(1) : spelled.end(1)]
    return len(letter) > 1 or not letter.isupper() or letter == "L"


def _converted(end: int, amount: Decimal, unit: Unit) -> Measure:
    if unit.dimension == "fahrenheit":
        return Measure(end, round((amount - 32) / Decimal("1.8"), 1), "temperature")
    return Measure(end, amount * unit.factor, unit.dimension)


def _joined_duration(text: str, end: int, amount: Decimal) -> Measure | None:
    """1h30m, or 2 hours and 15 minutes."""
    larger = re.match(r" ?([a-z]{1,7})", text[end : end + 8])
    if not larger or (unit := UNITS.get(larger[1])) is None or unit.dimension != DURATION:
        return None
    if not (smaller := _SMALLER.match(text, end + larger.end())):
        return None
    factor = UNITS["min" if smaller[2] == "m" else smaller[2]].factor
    rest = int(smaller[1]) * factor
    return Measure(smaller.end(), amount * unit.factor + rest, DURATION) if rest < unit.factor else None


def _counted(text: str, end: int, amount: Decimal) -> Measure:
    if (short := _SHORT_NOUN.match(text, end)) and short[1] not in FUNCTION_WORDS and _RATE.match(text, short.end()):
        return Measure(short.end(), amount, singular(short[1]))  # 100 req/min
    nouns = _NOUNS.match(text, end)
    if nouns and nouns[1] == "-":
        noun = nouns[2].partition("-")[0]
        if noun not in FUNCTION_WORDS:
            return Measure(end + 1 + len(noun), amount, singular(noun))
    elif nouns:
        for place in (2, 3, 4):
            if not (word := nouns[place]) or word in FUNCTION_WORDS:
                break
            if place > 2 and word in UNITS and nouns[2] in ("more", "extra", "full", "whole", "additional"):
                return _converted(nouns.end(place), amount, UNITS[word])
            if is_plural(word) or (amount == 1 and word not in ("more", "extra", "other", "new")):
                return Measure(nouns.end(place), amount, singular(word))
    return Measure(end, amount, "")


def rate_after(text: str, end: int) -> tuple[int, str] | None:
    """Where a "per month" that starts here ends, and its period."""
    rate = _RATE.match(text, end)
    return (rate.end(), _PERIODS[rate[1]]) if rate else None
