"""Whether two values agree, and whether they could answer one question."""

import math
import re

from nightwiki.model.value import Value
from nightwiki.values.days import bounds
from nightwiki.values.numerals import CARDINALS, written_amount
from nightwiki.values.scanning import words
from nightwiki.values.units import BUSINESS_DAY, DAY, DIMENSIONS, DURATION, MONTH, split_rate
from nightwiki.values.zones import time_of_day

_NEGATIONS = words("no not non never none neither nor without except cannot")
_TIME_SPANS = {DURATION, BUSINESS_DAY, "business hour"}


def comparable(a: Value, b: Value) -> bool:
    """Whether the two could answer the same question. Days and business days could; dollars and euros could not."""
    if a.type != b.type:
        return False
    if a.type != "number" or not a.unit or not b.unit:
        return True
    return dimension(a) == dimension(b) or {dimension(a), dimension(b)} <= _TIME_SPANS


def same_value(a: Value, b: Value) -> bool:
    """Whether the two are equal, or one is a looser way to say the other. Not transitive."""
    if a.type != b.type:
        return False
    if (a.key, a.unit) == (b.key, b.unit):
        return True
    match a.type:
        case "date":
            return covers(a, b) or covers(b, a)
        case "time":
            return _same_time(a, b)
        case "number":
            return _same_number(a, b)
        case "version":
            return _in_series(a.key, b.key) or _in_series(b.key, a.key)
        case _:
            return _same_words(a.key, b.key)


def covers(period: Value, inner: Value) -> bool:
    outside, inside = bounds(period), bounds(inner)
    return outside is not None and inside is not None and outside[0] <= inside[0] and inside[1] <= outside[1]


def dimension(value: Value) -> str:
    """What a number measures; empty for a count of anything."""
    measured, _ = split_rate(value.unit)
    return measured if measured in DIMENSIONS else ""


def magnitude(value: Value) -> float:
    try:
        return float(value.key)
    except ValueError:
        return math.nan


def close(a: float, b: float) -> bool:
    return math.isclose(a, b, rel_tol=1e-12)


def _same_time(a: Value, b: Value) -> bool:
    one, other = time_of_day(a), time_of_day(b)
    if one is None or other is None:
        return False
    if not one.zone or not other.zone or one.zone == other.zone:
        return one.minutes == other.minutes
    if one.winter_utc is None or other.winter_utc is None:
        return one.utc == other.utc
    # Two American zones keep their distance all year; America and Europe change clocks on different days.
    return one.winter_utc == other.winter_utc or (one.offset * other.offset <= 0 and one.utc == other.utc)


def _same_number(a: Value, b: Value) -> bool:
    if not a.unit or not b.unit:
        bare, other = (b, a) if a.unit else (a, b)
        written = written_amount(other.text) if other.unit else None
        return close(magnitude(a), magnitude(b)) or (written is not None and close(magnitude(bare), float(written)))
    if dimension(a) != dimension(b):
        return False
    (_, period_a), (_, period_b) = split_rate(a.unit), split_rate(b.unit)
    if period_a and period_b:
        return close(magnitude(a) * period_b, magnitude(b) * period_a)
    return any(close(x, y) for x in _loosely(a) for y in _loosely(b))


def _loosely(value: Value) -> list[float]:
    """A month is also 30 days, a year 365, and a gigabyte 1024 megabytes."""
    amount = magnitude(value)
    if value.unit == DURATION and amount % MONTH == 0:
        months = amount / MONTH
        return [amount, months * 30 * DAY, *([months / 12 * 365 * DAY] if months % 12 == 0 else [])]
    if value.unit == "bytes":
        return [amount * 1.024**power for power in range(5) if amount % 1000**power == 0 or not power]
    return [amount]


def _in_series(series: str, version: str) -> bool:
    return series.endswith(".x") and f"{version}.0.".startswith(series[:-1])


def _same_words(a: str, b: str) -> bool:
    if a.casefold() == b.casefold():
        return True
    one, other = _words(a), _words(b)
    if not one or not other or not (one <= other or other <= one):
        return False
    return not any(
        word in _NEGATIONS or word in CARDINALS or word.endswith("n't") or any(map(str.isdigit, word))
        for word in one ^ other
    )


def _words(key: str) -> set[str]:
    return set(re.findall(r"\w+(?:\.\d+|'t)*[+#]*", key.casefold().replace("’", "'")))
