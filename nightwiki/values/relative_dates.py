"""Dates counted from the day of writing."""

import re
from collections.abc import Iterator
from datetime import date, timedelta

from nightwiki.values import days
from nightwiki.values.dates import part_of
from nightwiki.values.days import WEEKDAY_NAME, WEEKDAYS, day_value, monday_of
from nightwiki.values.found import Found
from nightwiki.values.numbers import number
from nightwiki.values.numerals import CARDINALS
from nightwiki.values.scanning import END, Rule, Scan, any_of, words
from nightwiki.values.tense import looks_back
from nightwiki.values.units import UNITS

_NEAR = {"today": 0, "tonight": 0, "tomorrow": 1, "tmrw": 1, "tmr": 1, "yesterday": -1}
_NEAR |= {"day after tomorrow": 2, "day before yesterday": -2}
_STEPS = {"this": 0, "the": 0, "next": 1, "last": -1}
_ALSO_WORDS = words("sat sun wed mon weds")
_INTRODUCES = words("on by until till due for to from before since")
_RECURS = words("every each other alternate first second third fourth st nd rd th black cyber")
_STATES_A_TERM = re.compile(r"\b(?:expires?|times? out|resets?|arrives?|settles?|once|twice|times|paid|respond) \Z")
_WEEK = timedelta(7)


def _found(match: re.Match[str], day: date, *others: date) -> Found:
    return Found(*match.span(), day_value(day), tuple(day_value(other) for other in others if other != day))


def _read_near(match: re.Match[str], scan: Scan) -> Iterator[Found]:
    yield _found(match, scan.today + timedelta(_NEAR[match["near"]]))


def _read_weekday(match: re.Match[str], scan: Scan) -> Iterator[Found]:
    name, which, before = match["weekday"], match["which"], scan.word_before(match.start())
    week = match["week"] or match["week_first"]
    if before in _RECURS or re.match(rf" ?(?:-|to|through) ?{WEEKDAY_NAME}\b", scan.folded[match.end() :][:20]):
        return
    if re.search(rf"\b{WEEKDAY_NAME} ?(?:-|through) ?\Z|(?<!from )\bmonday to \Z", scan.before(match.start())):
        return
    if name in _ALSO_WORDS and not (scan.expected or which or week or before in _INTRODUCES):
        capital = scan.text[match.start()].isupper()
        if not capital or (name in ("sat", "sun") and not scan.folded[match.end() :][:2].strip().isdigit()):
            return
    today = scan.today
    in_this_week = monday_of(today) + timedelta(WEEKDAYS[name])
    coming = in_this_week if in_this_week > today else in_this_week + _WEEK
    gone = in_this_week if in_this_week < today else in_this_week - _WEEK
    if week:
        yield _found(match, in_this_week + _STEPS[week] * _WEEK)
    elif match["after_next"]:
        yield _found(match, coming + _WEEK, in_this_week + 2 * _WEEK)
    elif which == "next":
        yield _found(match, in_this_week + _WEEK, coming)
    elif which in ("last", "this past"):
        yield _found(match, gone, in_this_week - _WEEK)
    elif looks_back(scan, match.start()):
        yield _found(match, today if in_this_week == today else gone, gone)
    elif in_this_week == today and which == "this":
        yield _found(match, today)
    elif in_this_week == today:
        yield _found(match, coming, today)
    else:
        yield _found(match, coming)


def shifted(day: date, count: int, unit: str) -> date:
    if unit in ("month", "year"):
        return days.add_months(day, count * (12 if unit == "year" else 1))
    if unit.endswith(" day"):
        return days.add_business_days(day, count)
    return day + timedelta(count * {"day": 1, "week": 7, "fortnight": 14}[unit])


def _read_offset(match: re.Match[str], scan: Scan) -> Iterator[Found]:
    if not (match["in"] or match["origin"] or match["ago"]) or _STATES_A_TERM.search(scan.before(match.start())):
        return
    if match["in"] and not scan.expected and looks_back(scan, match.start()):
        return  # "finished in two days" says how long it took
    count = int(match["count"]) if match["count"].isdigit() else CARDINALS.get(match["count"], 1)
    origin = scan.today + timedelta(_NEAR.get(match["origin"], 0))
    if match["origin"] in WEEKDAYS:
        origin += timedelta((WEEKDAYS[match["origin"]] - origin.weekday()) % 7)
    day = shifted(origin, -count if match["ago"] else count, match["unit"])
    unit = UNITS[match["unit"]]
    length = number(count * unit.factor, scan.text[match.start("count") : match.end("length")], unit.dimension)
    if match["unit"] == "year" and match["ago"]:
        yield Found(*match.span(), days.year_value(day), (length,))
    elif match["unit"] in ("month", "year"):
        yield Found(*match.span(), days.month_value(day), (day_value(day), length))
    else:
        yield Found(*match.span(), day_value(day), (length,))


def _read_period(match: re.Match[str], scan: Scan) -> Iterator[Found]:
    part, which, period = match["part"], match["which"], match["period"]
    if not part and (which not in ("next", "last", "this") or scan.word_before(match.start()) == "the"):
        return
    if scan.word_after(match.end()) == "of":
        return
    step = _STEPS.get(which, 0)
    if period == "week":
        monday = monday_of(scan.today) + step * _WEEK
        if part == "end of":
            yield _found(match, monday + timedelta(4))
        elif part in ("start of", "beginning of"):
            yield _found(match, monday)
    elif part or (period != "year" and which != "this") or scan.expected:
        months, value = {"month": (1, days.month_value), "quarter": (3, days.quarter_value)}.get(
            period, (12, days.year_value)
        )
        yield part_of(value(days.add_months(scan.today, step * months)), part, match.span())


def _read_initials(match: re.Match[str], scan: Scan) -> Iterator[Found]:
    if match[0] == "eow":
        yield _found(match, monday_of(scan.today) + timedelta(4))
    else:
        value = {"eom": days.month_value, "eoq": days.quarter_value, "eoy": days.year_value}[match[0]]
        yield part_of(value(scan.today), "end of", match.span())


_UNITS = words("day week fortnight month year")
RULES = (
    Rule(_NEAR, rf"(?P<near>{any_of(_NEAR)})(?:,? \({WEEKDAY_NAME}\))?{END}(?!'s)", _read_near),
    Rule(
        WEEKDAYS,
        rf"(?:(?P<week_first>next|this|last) week,? (?:on )?|(?P<which>next|this coming|this past|this|coming|last) )?"
        rf"(?P<weekday>{WEEKDAY_NAME})(?:,? (?:of )?(?P<week>next|this|last) week|(?P<after_next> after next))?{END}",
        _read_weekday,
    ),
    Rule(
        {*_UNITS, *(unit + "s" for unit in _UNITS)},
        rf"(?P<in>in )?(?P<count>\d{{1,3}}|a|{any_of(CARDINALS)}) "
        rf"(?P<length>(?P<unit>(?:business |working )day|{any_of(_UNITS)})s?)"
        rf"(?:(?: from|(?:(?<=a week)|(?<=a fortnight))(?: on)?) "
        rf"(?P<origin>now|today|tomorrow|{WEEKDAY_NAME})|(?P<ago> ago))?\b",
        _read_offset,
    ),
    Rule(
        words("week month quarter year"),
        r"(?:(?P<part>(?:end|start|beginning|middle) of|early|mid|late)[ -])?(?:(?P<which>this|next|last|the) )?"
        r"(?P<period>week|month|quarter|year)\b(?!'s)",
        _read_period,
    ),
    Rule(words("eow eom eoq eoy"), r"eo[wmqy]\b", _read_initials),
)
