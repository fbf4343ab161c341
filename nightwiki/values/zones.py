"""Time zones, and times of day as values.

A time with no zone has the key "17:00". One with a zone has its UTC time as key ("21:00Z"), and as unit the zone's
name and its offset in minutes on the day of writing ("ET -240").
"""

import re
from datetime import date, datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

from nightwiki.model.value import Value
from nightwiki.values.scanning import any_of

MINUTES_A_DAY = 1440

# People write EST all year round, so each spelling means the place, whatever the season.
_ZONES = {
    "ET": ("America/New_York", -300, "et|est|edt|eastern|new york|nyc"),
    "CT": ("America/Chicago", -360, "ct|cst|cdt|central|chicago"),
    "MT": ("America/Denver", -420, "mt|mst|mdt|mountain"),
    "PT": ("America/Los_Angeles", -480, "pt|pst|pdt|pacific"),
    "UK": ("Europe/London", 0, "bst|uk|london"),
    "CET": ("Europe/Berlin", 60, "cet|cest|central european|berlin|paris|amsterdam"),
    "EET": ("Europe/Helsinki", 120, "eet|eest"),
    "AET": ("Australia/Sydney", 600, "aet|aest|aedt|sydney"),
    "NZT": ("Pacific/Auckland", 720, "nzt|nzst|nzdt"),
    "UTC": (None, 0, "utc|gmt|z"),
    "IST": (None, 330, "ist|india"),
    "SGT": (None, 480, "sgt|hkt|singapore"),
    "JST": (None, 540, "jst|kst|tokyo"),
    "BRT": (None, -180, "brt"),
}
_NAMES = {spelling: name for name, (_, _, spellings) in _ZONES.items() for spelling in spellings.split("|")}
ZONE = rf"(?:(?:utc|gmt) ?[+-](?:1[0-4]|0?\d)(?::?[0-5]\d)?|{any_of(_NAMES)})"


class TimeOfDay(NamedTuple):
    minutes: int
    """After midnight, on the writer's clock."""
    zone: str = ""
    offset: int = 0

    @property
    def utc(self) -> int:
        return (self.minutes - self.offset) % MINUTES_A_DAY

    @property
    def winter_utc(self) -> int | None:
        """For a zone that changes its clocks: the same in every season."""
        place, standard, _ = _ZONES.get(self.zone, (None, 0, ""))
        return (self.minutes - standard) % MINUTES_A_DAY if place else None


def time_value(minutes: int, zone: str | None, day: date) -> Value:
    minutes %= MINUTES_A_DAY
    if not zone:
        return Value("time", _clock_face(minutes), _clock_face(minutes))
    name, offset = _offset(zone, day)
    key = _clock_face((minutes - offset) % MINUTES_A_DAY) + "Z"
    return Value("time", key, f"{_clock_face(minutes)} {name}", f"{name} {offset}")


def time_of_day(value: Value) -> TimeOfDay | None:
    if not (key := re.fullmatch(r"([0-9]{2}):([0-9]{2})(Z?)", value.key)):
        return None
    minutes = int(key[1]) * 60 + int(key[2])
    if zone := re.fullmatch(r"(\S+) (-?[0-9]{1,4})", value.unit):
        return TimeOfDay((minutes + int(zone[2])) % MINUTES_A_DAY, zone[1], int(zone[2]))
    return TimeOfDay(minutes, "UTC" if key[3] else "")


def _offset(spelling: str, day: date) -> tuple[str, int]:
    if shift := re.search(r"([+-])([0-9]{1,2}?):?([0-9]{2})?\Z", spelling):
        minutes = int(shift[2]) * 60 + int(shift[3] or 0)
        return f"UTC{shift[1]}{_clock_face(minutes)}", minutes if shift[1] == "+" else -minutes
    place, standard, _ = _ZONES[name := _NAMES[spelling]]
    offset = datetime(day.year, day.month, day.day, 12, tzinfo=ZoneInfo(place)).utcoffset() if place else None
    return name, standard if offset is None else int(offset.total_seconds()) // 60


def _clock_face(minutes: int) -> str:
    return f"{minutes // 60:02}:{minutes % 60:02}"
