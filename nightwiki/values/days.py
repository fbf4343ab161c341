"""Days, months, quarters and years as values, and the calendar arithmetic that they need."""

from calendar import monthrange
from collections.abc import Iterable
from datetime import date, timedelta

from nightwiki.model.value import Value
from nightwiki.values.scanning import any_of

_MONTH_NAMES = "january february march april may june july august september october november december"
_WEEKDAY_NAMES = "monday tuesday wednesday thursday friday saturday sunday"
_SHORT_MONTHS = [name[:3].title() for name in _MONTH_NAMES.split()]
MONTHS = {name[:cut]: n for n, name in enumerate(_MONTH_NAMES.split(), 1) for cut in (3, None)} | {"sept": 9}
WEEKDAYS = {name[:cut]: n for n, name in enumerate(_WEEKDAY_NAMES.split()) for cut in (3, None)}
WEEKDAYS |= {"tues": 1, "weds": 2, "thur": 3, "thurs": 3}
MONTH_NAME = any_of(MONTHS)
WEEKDAY_NAME = any_of(WEEKDAYS)


def day_value(day: date) -> Value:
    return Value("date", day.isoformat(), f"{day.day} {_SHORT_MONTHS[day.month - 1]} {day.year}")


def month_value(day: date) -> Value:
    return Value("date", day.isoformat()[:7], f"{_SHORT_MONTHS[day.month - 1]} {day.year}")


def quarter_value(day: date) -> Value:
    quarter = (day.month + 2) // 3
    return Value("date", f"{day.year:04}-Q{quarter}", f"Q{quarter} {day.year}")


def year_value(day: date) -> Value:
    return Value("date", f"{day.year:04}", str(day.year))


def bounds(value: Value) -> tuple[date, date] | None:
    """The first and the last day that a date value covers."""
    key = value.key
    try:
        if len(key) > 7:
            return date.fromisoformat(key), date.fromisoformat(key)
        if len(key) == 4:
            month, length = 1, 12
        else:
            month, length = (int(key[6:]) * 3 - 2, 3) if key[5:6] == "Q" else (int(key[5:]), 1)
        year, last = int(key[:4]), month + length - 1
        return date(year, month, 1), date(year, last, monthrange(year, last)[1])
    except ValueError:
        return None


def existing(triples: Iterable[tuple[int, int, int]]) -> list[date]:
    """The days, given as year, month and day, that the calendar has."""
    return [date(y, m, d) for y, m, d in triples if 1 <= y <= 9999 and 1 <= m <= 12 and 1 <= d <= monthrange(y, m)[1]]


def add_months(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def add_business_days(day: date, count: int) -> date:
    step = timedelta(1 if count > 0 else -1)
    for _ in range(abs(count)):
        day += step
        while day.weekday() > 4:
            day += step
    return day


def monday_of(day: date) -> date:
    return day - timedelta(day.weekday())


def remoteness(day: date, today: date, *, past: bool = False) -> int:
    """Teams talk more of what is coming than of what is gone, unless the sentence looks back."""
    ahead = (today - day if past else day - today).days
    return ahead if ahead >= 0 else -ahead * 3
