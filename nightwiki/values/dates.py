"""Dates that name a day, a month, a quarter or a year."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta

from nightwiki.model.value import Value
from nightwiki.values import days
from nightwiki.values.days import MONTH_NAME, MONTHS, WEEKDAY_NAME, WEEKDAYS, day_value, existing, remoteness
from nightwiki.values.found import Found
from nightwiki.values.grammar import FUNCTION_WORDS, is_plural
from nightwiki.values.numerals import ORDINALS
from nightwiki.values.scanning import DIGIT, END, Rule, Scan, any_of, words
from nightwiki.values.tense import looks_back
from nightwiki.values.units import UNITS

_TH = "(?:st|nd|rd|th)"
_DAY = rf"(?:\d\d?{_TH}?|{any_of(ORDINALS)})"
_YEAR = r"(?:19|20)\d\d"
_LEAD = rf"(?P<week>week (?:of|commencing|starting) |w/c )?(?:(?:(?:next|this) )?(?P<weekday>{WEEKDAY_NAME})\.?,? \(?)?"
_TRAIL = rf"(?: \((?P<trailing>{WEEKDAY_NAME})\))?"
_THEN_YEAR = rf"(?:(?:,? |,|-)(?P<year>{_YEAR}|'\d\d))?"
_UNTIL = r"(?P<until> ?\\?- ?| (?:to|through|thru|and|&) )"
_NO_HOUR = r"(?! ?[ap]\.?m\b|%)"
_PART = r"(?:(?P<part>(?:end|start|beginning|middle|last day) of|early|mid|late)[ -])?"
_INTRODUCES = words(
    "on by until till til from to for due since before after of starting through is now deadline target launch eta date"
)
_INTRODUCES_MONTH = words("in by until till from since before after of during through next last for")
_DAY_BEFORE = re.compile(rf"\b(?:29|3[0-9]){_TH}? (?:of )?\Z")
_DAY_AFTER = re.compile(rf" (?:29|3[0-9]){_TH}?\b")
_QUOTED = re.compile(r" [\"“‘`\[]\w")
_NEAR_AHEAD = 90
_ALSO_WORDS = words("may march mar")
_ALSO_NAMES = words("jan april june august")


def _day_number(spelling: str) -> int:
    return ORDINALS.get(spelling) or int(spelling.rstrip("stndrh"))


def _years(written: str | None, scan: Scan) -> list[int]:
    if not written:
        return [scan.today.year + step for step in (0, 1, -1)]
    year = int(written.lstrip("'"))
    return [year if year > 99 else year + (2000 if year < 70 else 1900)]


def _on_weekday(candidates: list[date], match: re.Match[str], scan: Scan, reach: int = 200) -> list[date]:
    """The candidates that fall on the weekday beside the date. A wrong weekday is a slip, and settles nothing."""
    weekday = WEEKDAYS.get(match["weekday"] or match["trailing"] or "")
    agreeing = [day for day in candidates if day.weekday() == weekday]
    return [day for day in agreeing if match.groupdict().get("year") or abs((day - scan.today).days) < reach]


def _likeliest(candidates: list[date], match: re.Match[str], scan: Scan) -> date:
    past = looks_back(scan, match.start())
    return min(candidates, key=lambda day: remoteness(day, scan.today, past=past))


def _found(match: re.Match[str], day: date, *others: date) -> Found:
    value = day_value(day)
    if match["week"]:
        value = replace(value, text=f"week of {value.text}")
        others = (*others, *(day + timedelta(step) for step in range(1, 5)))
    closes = "(" in match[0] and ")" not in match[0] and match.string.startswith(")", match.end())
    return Found(match.start(), match.end() + closes, value, tuple(map(day_value, others)))


def _read_named(match: re.Match[str], scan: Scan) -> Iterator[Found]:
    month, spelling, following = match["month"], match["day"], scan.word_after(match.end())
    if not (scan.expected or match["year"] or match["weekday"]):
        verb = month in _ALSO_WORDS and scan.text[match.start("month")].islower()
        if verb and following and spelling.isdigit() and scan.word_before(match.start()) not in _INTRODUCES:
            return
        if verb and (spelling.isalpha() or following in ("be", "not", "have", "need")) and " of " not in match[0]:
            return
        if match.end("day") == match.end() and spelling.isdigit() and following in UNITS:
            return
    triples = [(year, MONTHS[month], _day_number(spelling)) for year in _years(match["year"], scan)]
    if not (candidates := existing(triples)):
        return
    day = _likeliest(_on_weekday(candidates, match, scan) or candidates, match, scan)
    last = existing([(day.year, day.month, _day_number(match["last"]))]) if match["last"] else []
    if last and match["until"] == " to " and scan.word_before(match.start()) == "from":
        # As likely a move as a range, so each end is a value.
        yield Found(match.start(), match.start("until"), day_value(day))
        yield Found(match.end("until"), match.end(), day_value(last[0]))
    else:
        yield _found(match, day, *last)


def _read_iso(match: re.Match[str], scan: Scan) -> Iterator[Found]:
    for day in existing([(int(match["year"]), int(match["month"]), int(match["day"]))]):
        yield _found(match, day)


def _read_numeric(match: re.Match[str], scan: Scan) -> Iterator[Found]:
    first, second, year = int(match["first"]), int(match["second"]), match["year"]
    if (
        match["mark"] != "/"
        and not _is_dotted_day(match, scan)
        and not (year and (len(year) == 4 or match["mark"] == "-"))
    ):
        return
    vouched = year or match["weekday"] or match["trailing"] or scan.expected or match["mark"] == "."
    if not (vouched or _is_no_fraction(match, scan)):
        return
    orders = {"mdy": (first, second), "dmy": (second, first)}
    readings = {order: existing((y, *pair) for y in _years(year, scan)) for order, pair in orders.items()}
    agreeing = {order: _on_weekday(candidates, match, scan) for order, candidates in readings.items()}
    if any(agreeing.values()):
        readings = agreeing
    best = {order: _likeliest(candidates, match, scan) for order, candidates in readings.items() if candidates}
    if (order := scan.clock.date_order or ("dmy" if match["mark"] == "." else "")) in best:
        yield _found(match, best[order])
    elif best:
        ahead = [day for day in best.values() if 0 <= (day - scan.today).days <= _NEAR_AHEAD]
        day = _likeliest(ahead if ahead and not looks_back(scan, match.start()) else list(best.values()), match, scan)
        yield _found(match, day, *(other for other in best.values() if other != day))


def _is_dotted_day(match: re.Match[str], scan: Scan) -> bool:
    """Such as "on 14.07.", with its closing dot, as much of Europe writes it."""
    written = re.match(r"\d\d\.(0\d|1[0-2])\.(?!\d)", scan.folded[match.start("first") :])
    leads = ("on", "by", "until", "due") + (("to", "from", "is", "for") if written and written[1][0] == "0" else ())
    return bool(written) and (bool(match["weekday"]) or scan.word_before(match.start()) in leads)


def _is_no_fraction(match: re.Match[str], scan: Scan) -> bool:
    first, second = match["first"], match["second"]
    before, after = scan.word_before(match.start()), scan.word_after(match.end())
    if (first, second) == ("24", "7") or after == "of" or after in UNITS:
        return False
    if first[0] == "0" or (second[0] == "0" and len(second) == 2):
        return True
    if (after and after not in FUNCTION_WORDS and is_plural(after)) or before in ("scored", "rated", "step", "part"):
        return False
    if (first, second) in (("1", "2"), ("1", "3"), ("2", "3")) or first == second:
        return before in ("on", "due", "until", "deadline")
    if before in _INTRODUCES or match["week"] or after in ("start", "launch", "deadline", "release", "delivery"):
        return True
    return (not after or after in FUNCTION_WORDS) and (int(first) > int(second) or int(second) > 10 or not before)


def _read_day_alone(match: re.Match[str], scan: Scan) -> Iterator[Found]:
    spelling, after = match["day"], scan.word_after(match.end())
    if not (match["weekday"] or match["week"]):
        ranks = after == "of" or (after and after not in FUNCTION_WORDS) or _QUOTED.match(scan.text, match.end())
        if ranks or not (match["the"] or scan.expected):
            return
        if spelling[0].isalpha() and not scan.expected and scan.word_before(match.start()) not in ("on", "by", "until"):
            return
    elif spelling.isdigit() and (after in UNITS or not scan.expected) and not match["the"] and not match["week"]:
        return
    months = [days.add_months(scan.today, step) for step in ((1,) if match["next"] else range(-1, 3))]
    if candidates := existing((month.year, month.month, _day_number(spelling)) for month in months):
        candidates = _on_weekday(candidates, match, scan, 45) or candidates
        if scan.word_before(match.start()) in ("to", "until") and not looks_back(scan, match.start()):
            candidates = [day for day in candidates if day >= scan.today] or candidates
        yield _found(match, _likeliest(candidates, match, scan))


def part_of(period: Value, part: str | None, span: tuple[int, int]) -> Found:
    """The end of March promises no day, so the month is the value, and its last days are other readings."""
    if not part or not (ends := days.bounds(period)):
        return Found(*span, period)
    first, last = ends
    if part in ("end of", "last day of", "late"):
        others = {last, days.add_business_days(last + timedelta(1), -1)}
    elif part.startswith("mid"):
        others = {(first + (last - first) / 2).replace(day=15)}
    else:
        others = {first, days.add_business_days(first - timedelta(1), 1)}
    named = replace(period, text=f"{part} {period.text}")
    return Found(*span, named, tuple(map(day_value, sorted(others, reverse=True))))


def _read_month(match: re.Match[str], scan: Scan) -> Iterator[Found]:
    name, before = match["month"], scan.word_before(match.start())
    if _DAY_BEFORE.search(scan.before(match.start())) or _DAY_AFTER.match(scan.folded, match.end()):
        return  # a day that the month does not have
    if not (scan.expected or match["year"] or match["part"]):
        capital = scan.text[match.start()].isupper()
        if name in _ALSO_WORDS or name in _ALSO_NAMES or len(name) <= 4:
            introduced = before in _INTRODUCES_MONTH or (capital and before in ("to", "is") and name != "jan")
            if not introduced or (name == "jan" and before in ("by", "from", "for", "of")):
                return
        if name in _ALSO_WORDS and not capital and before not in ("in", "until", "since"):
            return
    candidates = existing((year, MONTHS[name], 28) for year in _years(match["year"], scan))
    if before == "next":
        candidates = [day for day in candidates if day > scan.today.replace(day=28)] or candidates
    yield part_of(days.month_value(_likeliest(candidates, match, scan)), match["part"], match.span())


def _read_iso_month(match: re.Match[str], scan: Scan) -> Iterator[Found]:
    for day in existing([(int(match["year"]), int(match["month"]), 1)]):
        yield Found(*match.span(), days.month_value(day))


def _read_quarter(match: re.Match[str], scan: Scan) -> Iterator[Found]:
    quarter = ORDINALS[match["nth"]] if match["nth"] else int(match["quarter"])
    candidates = existing((year, quarter * 3, 30) for year in _years(match["year"] or match["leading"], scan))
    yield part_of(days.quarter_value(_likeliest(candidates, match, scan)), match["part"], match.span())


def _read_year(match: re.Match[str], scan: Scan) -> Iterator[Found]:
    after = scan.word_after(match.end())
    introduced = match["part"] or scan.word_before(match.start()) in ("in", "since", "until", "during", "before")
    if (introduced or scan.expected) and after not in UNITS and (after in FUNCTION_WORDS or not is_plural(after)):
        yield part_of(days.year_value(date(int(match["year"]), 1, 1)), match["part"], match.span())


RULES = (
    Rule(
        {DIGIT},
        rf"{_LEAD}(?P<year>{_YEAR})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)(?:(?=t\d\d:)|{END}){_TRAIL}",
        _read_iso,
        needs=r"[0-9]{4}[-/.][0-9]",
    ),
    Rule(
        MONTHS,
        rf"{_LEAD}(?P<month>{MONTH_NAME})(?:\.? (?:the )?|[-.])?(?P<day>{_DAY}){_NO_HOUR}"
        rf"(?:{_UNTIL}(?P<last>{_DAY}){_NO_HOUR}(?! {MONTH_NAME}\b| people| [a-z]{{3,}}s\b))?{_THEN_YEAR}{END}{_TRAIL}",
        _read_named,
    ),
    Rule(
        MONTHS,
        rf"{_LEAD}(?:the )?(?P<day>{_DAY})(?:{_UNTIL}(?:the )?(?P<last>{_DAY}))?(?:\.? (?:of )?|[-/])?"
        rf"(?P<month>{MONTH_NAME})(?:(?:\.?,? |[-/])?(?P<year>{_YEAR}|'\d\d|(?<=[-/])\d\d))?{END}{_TRAIL}",
        _read_named,
    ),
    Rule(
        {DIGIT},
        rf"{_LEAD}(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?:(?P=mark)(?P<year>{_YEAR}|\d\d))?{END}{_TRAIL}",
        _read_numeric,
        needs=r"[0-9](?:/|[-.][0-9]+[-.])[0-9]|[0-9]{2}\.[0-9]{2}\.",
    ),
    Rule(
        {"st", "nd", "rd", "th", "week", *ORDINALS, *WEEKDAYS},
        rf"{_LEAD}(?P<the>the )?(?P<day>\d\d?{_TH}|(?<=the ){any_of(ORDINALS)}|(?<=of )\d\d?)"
        rf"(?P<next> of next month)?(?: of this month)?{END}(?!-[a-z]){_TRAIL}",
        _read_day_alone,
    ),
    Rule(
        MONTHS, rf"{_PART}(?P<month>{MONTH_NAME})(?:(?:\.?,? | of |-)(?P<year>{_YEAR}|'\d\d))?{END}(?!')", _read_month
    ),
    Rule({DIGIT}, rf"(?P<year>{_YEAR})-(?P<month>\d\d){END}(?!-)", _read_iso_month, needs="[0-9]{4}-"),
    Rule({DIGIT}, rf"(?P<month>\d\d?)/(?P<year>{_YEAR}){END}", _read_iso_month, needs="/[0-9]{4}"),
    Rule(
        {"q", "quarter"},
        rf"{_PART}(?:(?P<leading>{_YEAR})[ -]?)?(?:q(?P<quarter>[1-4])|(?P<nth>first|second|third|fourth) quarter)"
        rf"(?:(?:[ /-]| of )?(?P<year>{_YEAR}|'\d\d))?{END}",
        _read_quarter,
    ),
    Rule({DIGIT}, rf"{_PART}(?P<year>199\d|20[0-3]\d){END}(?!-)", _read_year, needs="199|20[0-3]"),
)
