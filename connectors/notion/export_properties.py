"""Properties as an export spells them, turned into what the API would give."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from connectors.files.timestamps import parse_timestamps
from connectors.notion.convert import date_text
from nightwiki.config.settings import Settings

_EDITED = {"last edited time", "last edited", "last edited at", "last updated time", "last modified", "updated"}
_CREATED = {"created time", "created", "created at", "date created"}
_RELATED = re.compile(
    r" \((?:\S{0,2000}?[0-9a-f]{32}\.(?:md|csv)|https://(?:www\.notion\.so|app\.notion\.com)/\S+?)\)(?=,|$)"
)
# The parser also takes bare numbers, versions and dates inside a sentence, which must stay as they are.
_DATE = re.compile(
    r"@?(?:[^\W\d]{3,10}\.?,? )?"
    r"(?:\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d"
    r"|[^\W\d]{3,10}\.? \d\d?(?:st|nd|rd|th)?,? \d{4}|\d\d?\.?[ -](?:de )?[^\W\d]{3,10}\.?,?[ -](?:de )?\d{2,4})"
    r"(?P<clock>,?[ T]\d\d?:\d\d[\d:.]*(?:\s?[AaPp][Mm])?(?:Z|[+-]\d\d:?\d\d| \(?[A-Z]{2,4}[+\-\d:]*\)?)?)?"
)
_WEEKDAY_OR_NOTHING = re.compile(r"(?!@?[^\W\d]+\.?,? (?:\d+[-/.]\d|\D))|@?(?:mon|tue|wed|thu|fri|sat|sun)", re.I)
_CLOCK_ALONE = re.compile(r"\d\d?:\d\d.*")


@dataclass
class Properties:
    fields: dict[str, str] = field(default_factory=dict)
    edited: datetime | None = None
    created: datetime | None = None
    editor: str | None = None


def without_links(value: str) -> str:
    """A relation is written as `Title (link)`."""
    return _RELATED.sub("", value)


def read_properties(rows: Sequence[Mapping[str, str]], settings: Settings) -> list[Properties]:
    """Takes a whole database, because one row's date can settle whether the day comes first in the others."""
    dates = sorted({part for row in rows for value in row.values() for part in _dates_in(value)})
    moments = dict(zip(dates, parse_timestamps([date.lstrip("@") for date in dates], settings), strict=True))
    return [_row(row, moments) for row in rows]


def _dates_in(value: str) -> list[str]:
    """A date or the two ends of a range. Nothing for any other value."""
    start, *ends = (part.strip() for part in value.split("→", 1))
    if not (first := _DATE.fullmatch(start)) or not _WEEKDAY_OR_NOTHING.match(start):
        return []
    day = start.removesuffix(first["clock"] or "")
    ends = [f"{day} {end}" if _CLOCK_ALONE.fullmatch(end) else end for end in ends]
    return [start, *ends] if all(map(_DATE.fullmatch, ends)) else []


def _row(row: Mapping[str, str], moments: Mapping[str, datetime | None]) -> Properties:
    found = Properties()
    for name, value in row.items():
        role, parts = name.casefold(), _dates_in(value)
        dates = [moment for part in parts if (moment := moments[part])]
        if dates and role in _EDITED:
            found.edited = dates[0]
        elif dates and role in _CREATED:
            found.created = dates[0]
        elif role == "last edited by":
            found.editor = value or None
        elif dates and len(dates) == len(parts):
            found.fields[name] = date_text(dates)
        elif role != "created by":
            found.fields[name] = without_links(value)
    return found
