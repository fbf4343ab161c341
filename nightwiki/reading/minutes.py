"""Telling minutes, which are history, from pages that go on asserting what they say."""

import re
from collections.abc import Iterable, Iterator
from datetime import date, timedelta

from nightwiki.model.record import Record
from nightwiki.reading.sections import Section
from nightwiki.values import Clock, find_values

_NAMED = re.compile(
    r"(?<!\d )\bminutes\b|\b(meeting|call) notes\b|\bnotes from\b|\btranscript\b|\bpost-?mortem\b|\bchange ?log\b",
    re.IGNORECASE,
)
_FOLDER = re.compile(r"\b(meetings?|minutes)\b", re.IGNORECASE)
_MEETING = re.compile(
    r"\b(meeting|notes|sync|stand-?up|weekly|monthly|retro\w*|review|call|check-?in|catch-?up|kick-?off|huddle|1:1"
    r"|committee|board|update|recap)\b",
    re.IGNORECASE,
)
_ATTENDANCE = re.compile(
    r"^[\W_]{0,6}(attendees|attendance|attending|in attendance|present|participants|apologies)[*_]{0,2}\s*(:|$)",
    re.IGNORECASE | re.MULTILINE,
)
_CALENDAR_DAY = re.compile(r"\d")


def is_minutes(page: Record, clock: Clock) -> bool:
    if page.living is not None:
        return not page.living
    title = page.title or ""
    first_line = page.text[:200].lstrip().partition("\n")[0]
    if first_line.startswith("# ") and _NAMED.search(first_line):
        return True
    if _NAMED.search(title) or _FOLDER.search(page.container or "") or _ATTENDANCE.search(page.text[:600]):
        return True
    day = _day_in(title, clock)
    return bool(day and day <= clock.now.date() + timedelta(days=1) and _MEETING.search(title))


def date_sections(
    page: Record, sections: Iterable[Section], clock: Clock, *, minutes: bool
) -> Iterator[tuple[Section, date | None]]:
    """Each section with the past day that it is a note of, where a heading or the title gives one."""
    current = _day_in(page.title or "", clock) if minutes else None
    days: dict[str, date | None] = {}
    for section in sections:
        for heading in section.headings:
            if heading not in days:
                days[heading] = _day_in(heading, clock, leading=True)
        own = next((day for heading in reversed(section.headings) if (day := days[heading])), None)
        if minutes:
            # People are careless with heading levels, so in minutes a date holds until the next one.
            current = own or current
            yield section, current
        else:
            yield section, own if own and own <= clock.now.date() and page.living is None else None


def _day_in(text: str, clock: Clock, *, leading: bool = False) -> date | None:
    if not _CALENDAR_DAY.search(text):
        return None
    for found in find_values(text, clock):
        is_day = found.value.type == "date" and len(found.value.key) == len("2000-01-01")
        before = text[: found.start]
        if is_day and _CALENDAR_DAY.search(text[found.start : found.end]):
            if leading and re.search(r"[^\W\d]{3}", before) and not _MEETING.search(before):
                return None
            readings = [date.fromisoformat(v.key) for v in (found.value, *found.others) if len(v.key) == 10]
            return min(readings, key=lambda day: abs(day - clock.now.date()))
    return None
