"""Times of day."""

import re
from collections.abc import Iterator

from nightwiki.values.found import Found
from nightwiki.values.grammar import FUNCTION_WORDS, is_plural
from nightwiki.values.numerals import CARDINALS
from nightwiki.values.scanning import DIGIT, END, Rule, Scan, any_of
from nightwiki.values.units import UNITS
from nightwiki.values.zones import ZONE, time_value

_HALF = r"[ap](?:m\b|\.m\b\.?)"
_IN_ZONE = rf"(?: ?(?P<open>\()?(?:us[ /])?(?P<zone>{ZONE})(?: (?:standard |daylight )?time)?\b(?(open)\)))?"
_HOURS = [word for word, n in CARDINALS.items() if 1 <= n <= 12]
_MEETS = re.compile(
    r"\b(?:meet|meeting|call|stand-?up|sync|demo|lunch|dinner|doors|[a-z]+day|tomorrow|tonight) (?:is )?at \Z"
)
_ON_A_DAY = re.compile(r" (?:on )?(?:today|tomorrow|tonight|sharp|(?:mon|tues|wednes|thurs|fri|satur|sun)day)")
_PART_OF_DAY = re.compile(r" (?:tonight|(?:in the|this|tomorrow) (?:(morning)|afternoon|evening))")
_TO_A_TIME = re.compile(rf" to [0-9]{{1,2}}(?::[0-9]{{2}})? ?{_HALF}")
_NOON = 720
_SPOKEN = {"half past": 30, "quarter past": 15, "quarter to": -15}


def _minutes(hour: int, minute: int, half: str | None) -> int:
    return (hour % 12 + (12 if half[0] == "p" else 0) if half else hour) * 60 + minute


def _is_a_time(match: re.Match[str], scan: Scan) -> bool:
    after = scan.word_after(match.end())
    if match["half"] or match["last_half"] or match["oclock"]:
        return True
    if match["zone"]:
        if match["minute"]:
            return True
        points = match["zone"] in ("pt", "ct", "mt") and scan.text[match.start("zone")].islower()
        counts = after not in FUNCTION_WORDS and is_plural(after)
        return scan.expected or not (
            counts or match["zone"] == "z" or (points and scan.word_before(match.start()) != "at")
        )
    if match["mark"] == ":":
        return after not in UNITS and after != "ratio"
    if scan.expected:
        return after not in UNITS
    if _TO_A_TIME.match(scan.folded, match.end()):
        return True
    if _PART_OF_DAY.match(scan.folded, match.end()) and scan.word_before(match.start()) in ("at", "by", "until"):
        return True
    if match["minute"] or scan.word_before(match.start()) != "at" or (after and after not in FUNCTION_WORDS):
        return False
    return bool(_MEETS.search(scan.before(match.start())) or _ON_A_DAY.match(scan.folded, match.end()))


def _read(match: re.Match[str], scan: Scan) -> Iterator[Found]:
    if not _is_a_time(match, scan):
        return
    hour, minute = CARDINALS.get(match["hour"]) or int(match["hour"]), int(match["minute"] or 0)
    half = match["half"] or match["last_half"]
    if hour > 24 or (half and hour > 12 and half[0] == "a"):
        return
    readings = [_minutes(hour, minute, half)]
    if not half and hour < 12 and (part := _PART_OF_DAY.match(scan.folded, match.end())):
        readings = [_minutes(hour, minute, "a" if part[1] else "p")]
    elif not half and 1 <= hour < 12 and match["hour"][0] != "0":
        readings.insert(0 if hour < 7 else 1, readings[0] + _NOON)  # working hours come first
    if match["last"]:
        last = _minutes(int(match["last"]), int(match["last_minute"] or 0), match["last_half"] or half)
        if match["last_half"] and not match["half"] and readings[0] > last:
            readings[0] -= _NOON  # 11-1pm
        readings.append(last)
    first, *others = (time_value(minutes, match["zone"], scan.today) for minutes in readings)
    yield Found(*match.span(), first, tuple(others))


def _read_named(match: re.Match[str], scan: Scan) -> Iterator[Found]:
    yield Found(*match.span(), time_value(0 if match["name"] == "midnight" else _NOON, match["zone"], scan.today))


def _read_spoken(match: re.Match[str], scan: Scan) -> Iterator[Found]:
    hour = CARDINALS.get(match["hour"]) or int(match["hour"])
    minutes = hour % 12 * 60 + _SPOKEN[match["lead"]]
    morning = match["half"][0] == "a" if match["half"] else 7 <= hour < 12
    readings = [minutes, minutes + _NOON] if morning else [minutes + _NOON, minutes]
    first, other = (time_value(each % (2 * _NOON), match["zone"], scan.today) for each in readings)
    yield Found(*match.span(), first, () if match["half"] else (other,))


_MINUTE = r"(?:(?P<mark>[:.]|h|(?=\d\d ?[ap]m))(?P<minute>[0-5]\d)(?::[0-5]\d(?:\.\d{1,9})?)?)?"
_REST = (
    rf"{_MINUTE}(?: ?(?P<half>{_HALF})|(?P<oclock> o'?clock))?"
    rf"(?: ?- ?(?P<last>[01]?\d|2[0-3])(?::(?P<last_minute>[0-5]\d))?(?: ?(?P<last_half>{_HALF}))?)?{_IN_ZONE}{END}"
)
RULES = (
    Rule({DIGIT}, rf"(?P<hour>\d\d?){_REST}", _read),
    Rule({"am", "pm", "clock", "oclock", "eastern", "pacific"}, rf"(?P<hour>{any_of(_HOURS)}){_REST}", _read),
    Rule(
        {"half", "quarter"},
        rf"(?:a )?(?P<lead>{any_of(_SPOKEN)}) (?P<hour>1[0-2]|[1-9]|{any_of(_HOURS)})"
        rf"(?: ?(?P<half>{_HALF}))?{_IN_ZONE}{END}",
        _read_spoken,
    ),
    Rule({"noon", "midday", "midnight"}, rf"(?:12 ?)?(?P<name>noon|midday|midnight){_IN_ZONE}{END}", _read_named),
)
