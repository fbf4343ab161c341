"""A column of timestamps, read in one consistent way."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from connectors.files.decoding import BadFileError
from connectors.files.months import month_number
from nightwiki.config.settings import DateOrder, Settings

_CLOCK = re.compile(
    r"(?<![\d:])(?P<hour>\d{1,2})"
    r"(?:[:h](?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?|(?= ?[ap]\.? ?m\b))"
    r" ?(?:(?P<half>[ap])\.? ?m\b\.?)?(?: ?uhr)?"
    r" ?\(?(?P<zone>(?:utc|gmt)? ?[+-]\d{1,2}(?::?\d\d)?\b|[a-z]+/[a-z_/]+|z\b|utc|gmt|[a-z]{1,3}[sde]t\b)?\)?",
    re.IGNORECASE,
)
_DOTTED_CLOCK = re.compile(r"(?<=\d )(\d{1,2})\.(\d\d)(?:\.(\d\d))?$")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_OFFSET = re.compile(r"([+-])(\d{1,2}?):?(\d\d)?$")
_ZONE_HOURS = {
    "z": 0, "utc": 0, "gmt": 0, "wet": 0, "west": 1, "bst": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "jst": 9,
    "est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7, "aest": 10, "aedt": 11,
}  # fmt: skip
_EXCEL_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)


class AmbiguousDateError(BadFileError):
    """Nothing says whether the day or the month comes first."""


@dataclass(frozen=True)
class _Unordered:
    """A date such as 03/04/2026."""

    text: str
    first: int
    second: int
    year: int
    clock: time

    def moment(self, order: DateOrder) -> datetime | None:
        day, month = (self.first, self.second) if order == "dmy" else (self.second, self.first)
        return _moment(self.year, month, day, self.clock)


def parse_timestamps(values: Sequence[str], settings: Settings) -> list[datetime | None]:
    """One aware time for each value; None where it is blank or no time. A date alone is midnight.

    Pass all of a file's values in one call: a single 25/03/2026 settles how the others are read.
    """
    parsed = [_parse(value, settings.zone) for value in values]
    order = _order([value for value in parsed if isinstance(value, _Unordered)], settings.date_order)
    return [value.moment(order) if isinstance(value, _Unordered) else value for value in parsed]


def _order(dates: list[_Unordered], configured: DateOrder | None) -> DateOrder:
    day_first = any(date.second <= 12 < date.first <= 31 for date in dates)
    month_first = any(date.first <= 12 < date.second <= 31 for date in dates)
    if day_first != month_first:
        return "dmy" if day_first else "mdy"
    if configured:
        return configured
    # Nobody writes the month first with dots.
    doubtful = [
        date.text
        for date in dates
        if date.first != date.second and max(date.first, date.second) <= 12 and not re.search(r"\d\. ?\d+\.", date.text)
    ]
    if doubtful:
        raise AmbiguousDateError(
            f"the date '{doubtful[0]}' could have the day or the month first; say which with --date-order dmy|mdy"
        )
    if day_first:
        raise AmbiguousDateError(
            f"dates such as '{dates[0].text}' have the day first in some rows and the month first in others; "
            "say which is right with --date-order dmy|mdy"
        )
    return "dmy"


def _parse(value: str, zone: tzinfo) -> datetime | _Unordered | None:
    text = " ".join(value.split()).lstrip("'")
    if not text or len(text) > 80:
        return None
    if _NUMBER.fullmatch(text) and len(text) != 8:
        return _from_number(float(text.replace(",", ".")), zone)
    with suppress(ValueError):
        iso = datetime.fromisoformat(text)
        return _moment(iso.year, iso.month, iso.day, iso.timetz() if iso.tzinfo else iso.time().replace(tzinfo=zone))
    if _NUMBER.fullmatch(text):
        return _from_number(float(text.replace(",", ".")), zone)
    spelled = _DOTTED_CLOCK.sub(lambda match: ":".join(filter(None, match.groups())), text)
    match = _CLOCK.search(spelled)
    try:
        clock = _clock(match, zone) if match else time(tzinfo=zone)
    except (ValueError, ZoneInfoNotFoundError, OSError):
        return None
    return _date(text, _CLOCK.sub(" ", spelled, count=1), clock)


def _from_number(number: float, zone: tzinfo) -> datetime | None:
    if 20_000 <= number < 80_000:
        return (_EXCEL_EPOCH + timedelta(seconds=round(number * 86_400))).replace(tzinfo=zone)
    for per_second in (1, 1000, 1_000_000):
        if 3e8 <= number / per_second < 5e9:
            return datetime.fromtimestamp(number / per_second, UTC)
    return None


def _clock(match: re.Match[str], default: tzinfo) -> time:
    hour = int(match["hour"])
    if match["half"] and hour <= 12:
        hour = hour % 12 + (12 if match["half"].lower() == "p" else 0)
    micro = int((match["fraction"] or "").ljust(6, "0")[:6])
    return time(hour, int(match["minute"] or 0), int(match["second"] or 0), micro, _zone(match["zone"], default))


def _zone(name: str | None, default: tzinfo) -> tzinfo:
    if not name:
        return default
    if offset := _OFFSET.search(name):
        sign = -1 if offset[1] == "-" else 1
        return timezone(sign * timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0)))
    hours = _ZONE_HOURS.get(name.lower())
    return ZoneInfo(name) if hours is None else timezone(timedelta(hours=hours))


def _date(text: str, date: str, clock: time) -> datetime | _Unordered | None:
    digits = re.findall(r"\d+", date)
    numbers = [int(number) for number in digits]
    words = re.findall(r"[^\W\d_]+", date)
    months = [month for word in words if (month := month_number(word))]
    if len(words) > 5:
        return None
    if len(numbers) == 2 and months:
        day, year = reversed(numbers) if len(digits[0]) == 4 else numbers
        # The last name is the month: "mar." is also Tuesday in French and Spanish.
        return _moment(_full_year(year), months[-1], day, clock)
    if len(numbers) != 3:
        return None
    if len(digits[0]) == 4:
        return _moment(numbers[0], numbers[1], numbers[2], clock)
    return _Unordered(text, numbers[0], numbers[1], _full_year(numbers[2]), clock) if len(digits[2]) > 1 else None


def _full_year(year: int) -> int:
    return year if year >= 100 else year + (2000 if year < 70 else 1900)


def _moment(year: int, month: int, day: int, clock: time) -> datetime | None:
    try:
        return datetime.combine(datetime(year, month, day, tzinfo=UTC), clock) if 1900 < year < 2999 else None
    except (ValueError, OverflowError):
        return None
