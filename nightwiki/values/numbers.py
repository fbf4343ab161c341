"""Money, percentages, durations, measures, rates and counts."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from nightwiki.model.value import Value
from nightwiki.values.found import Found
from nightwiki.values.grammar import FUNCTION_WORDS, LABELS, is_plural, singular
from nightwiki.values.numerals import AMOUNT, NUMBER_WORDS, ORDINALS, SUFFIXES, number_key, read_amount
from nightwiki.values.scanning import DIGIT, END, Rule, Scan, any_of, words
from nightwiki.values.units import CURRENCIES, DURATION, PERIODS, SYMBOLS, UNITS, Unit

_CURRENCY = rf"(?:{any_of(SYMBOLS)}|{any_of(code.lower() for code in CURRENCIES)} ?\$?) ?"
_UNIT = re.compile(rf"\+?[ -]?({any_of(UNITS)})(?![\w'])")
_SUFFIX = re.compile(rf"{any_of(SUFFIXES)}\b")
_SMALLER = re.compile(
    r"(?:,? (?:and )?)?([0-9]{1,2}) ?(hours?|hrs?|h|minutes?|mins?|m|seconds?|secs?|s|days?)(?![a-z])"
)
_NOUNS = re.compile(r"\+?([ -])([a-z][a-z-]{1,24})(?: ([a-z][a-z-]{1,24}))?(?: ([a-z]{2,24}))?(?![\w-])")
_PERIODS = {name: name for name in PERIODS} | {"s": "second", "sec": "second", "min": "minute", "h": "hour"}
_PERIODS |= {"hr": "hour", "d": "day", "wk": "week", "mo": "month", "yr": "year", "annum": "year", "hourly": "hour"}
_PERIODS |= {"daily": "day", "weekly": "week", "monthly": "month", "yearly": "year", "annually": "year"}
_RATE = re.compile(
    rf"(?:(?: ?/ ?| per )[a-z]{{2,16}})??(?: ?/ ?| per | an? | each | every | (?=[a-z]+ly\b))({any_of(_PERIODS)})\b(?! ago)"
)
_NAMED_RATE = re.compile(r" ?(rps|qps|tps|rpm)\b")
_NAMED_RATES = {"rps": "request/second", "qps": "query/second", "tps": "transaction/second", "rpm": "request/minute"}
_TO = re.compile(rf" (?:to|or|and) (?:{_CURRENCY})?{AMOUNT}(?:k\b)?")
_ENDS = re.compile(END + r"(?!-\w)(?! ?[*=^] ?\w)")
_YEAR = re.compile(r"(?:19[789]|20[0-4])[0-9]")
_INTRODUCES_AMOUNT = words("to is at of be was are from max maximum min minimum limit cap about only than net top")
_SINGLES_OUT = words("only exactly just least most to max maximum need needs require requires")


class _Measure(NamedTuple):
    end: int
    amount: Decimal
    unit: str


def number(amount: Decimal | int, text: str, unit: str = "") -> Value:
    return Value("number", number_key(Decimal(amount)), text, unit)


def _read(match: re.Match[str], scan: Scan) -> Iterator[Found]:
    currency = (match["currency"] or "").strip()
    currency = SYMBOLS.get(currency) or currency[:3].upper()
    amount = read_amount(match["amount"])
    start = match.start()
    if match["minus"]:
        if scan.expected or scan.word_before(start):
            amount = -amount
        else:
            start += 1  # a bullet
    measures = _measures(scan, match.end(), amount, currency)
    if not measures or not (scan.expected or _is_a_quantity(match, scan, measures[0])):
        return
    end = measures[0].end
    text = " ".join(scan.text[start:end].split())
    first, *others = (number(measure.amount, text, measure.unit) for measure in measures)
    if not first.unit and (to := _TO.match(scan.folded, end)) and match["upper"] is None:
        # "from 3 to 5 days": the unit is said once, for both
        shared = _measures(scan, to.end(), amount, "")
        if shared and shared[0].unit and (unit := scan.text[to.end() : shared[0].end]):
            first = number(shared[0].amount, text + unit, shared[0].unit)
    if match["upper"]:
        upper = _measures(scan, match.end(), read_amount(match["upper"]), currency)[0]
        if upper.amount <= measures[0].amount:
            return
        others.append(number(upper.amount, text, upper.unit))
    yield Found(start, end, first, tuple(others))


def _measures(scan: Scan, end: int, amount: Decimal, currency: str) -> list[_Measure]:
    """The readings of what follows an amount, likeliest first."""
    text = scan.folded
    if suffix := _SUFFIX.match(text, end):
        counts = is_plural(word := scan.word_after(suffix.end())) and word not in FUNCTION_WORDS
        if currency or counts or suffix[0] not in ("m", "mm", "b") or scan.text[end].isupper() or word in UNITS:
            amount, end = amount * SUFFIXES[suffix[0]], suffix.end()
        elif suffix[0] == "m":
            readings = ((60, DURATION), (10**6, ""), (1, "length"))
            return [_Measure(end + 1, amount * factor, unit) for factor, unit in readings]
    if named := _NAMED_RATE.match(text, end):
        return [_Measure(named.end(), amount, _NAMED_RATES[named[1]])]
    spelled = _UNIT.match(text, end)
    if currency:
        if spelled and spelled[1].upper() in CURRENCIES:
            currency, end = spelled[1].upper(), spelled.end()
        measure = _Measure(end, amount, currency)
    elif joined := _joined_duration(text, end, amount):
        measure = joined
    elif spelled and _is_a_unit(spelled, scan):
        measure = _converted(spelled.end(), amount, UNITS[spelled[1]])
    elif text[end : end + 1] in ("x", "×") and not text[end + 1 : end + 2].isalnum():
        measure = _Measure(end + 1, amount, "time")
    else:
        measure = _counted(text, end, amount)
    if rate := _RATE.match(text, measure.end):
        return [_Measure(rate.end(), measure.amount, f"{measure.unit}/{_PERIODS[rate[1]]}")]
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


def _converted(end: int, amount: Decimal, unit: Unit) -> _Measure:
    if unit.dimension == "fahrenheit":
        return _Measure(end, round((amount - 32) / Decimal("1.8"), 1), "temperature")
    return _Measure(end, amount * unit.factor, unit.dimension)


def _joined_duration(text: str, end: int, amount: Decimal) -> _Measure | None:
    """1h30m, or 2 hours and 15 minutes."""
    larger = re.match(r" ?([a-z]{1,7})", text[end : end + 8])
    if not larger or (unit := UNITS.get(larger[1])) is None or unit.dimension != DURATION:
        return None
    if not (smaller := _SMALLER.match(text, end + larger.end())):
        return None
    factor = UNITS["min" if smaller[2] == "m" else smaller[2]].factor
    rest = int(smaller[1]) * factor
    return _Measure(smaller.end(), amount * unit.factor + rest, DURATION) if rest < unit.factor else None


def _counted(text: str, end: int, amount: Decimal) -> _Measure:
    nouns = _NOUNS.match(text, end)
    if nouns and nouns[1] == "-":
        noun = nouns[2].partition("-")[0]
        if noun not in FUNCTION_WORDS:
            return _Measure(end + 1 + len(noun), amount, singular(noun))
    elif nouns:
        for place in (2, 3, 4):
            if not (word := nouns[place]) or word in FUNCTION_WORDS:
                break
            if place > 2 and word in UNITS and nouns[2] in ("more", "extra", "full", "whole", "additional"):
                return _converted(nouns.end(place), amount, UNITS[word])
            if is_plural(word) or (amount == 1 and word not in ("more", "extra", "other", "new")):
                return _Measure(nouns.end(place), amount, singular(word))
    return _Measure(end, amount, "")


def _is_a_quantity(match: re.Match[str], scan: Scan, measure: _Measure) -> bool:
    spelling, start = match["amount"], match.start()
    before = scan.word_before(start)
    spelled = _UNIT.match(scan.folded, match.end())
    if match["currency"]:
        return True
    if spelled and measure.end >= spelled.end():
        return not re.fullmatch(r"(?:19|20)\d0s", scan.folded[start : measure.end]) and (
            spelling != "one" or spelled[1] not in ("day", "second", "sec") or before in _INTRODUCES_AMOUNT
        )
    if before in LABELS and not (before in ("day", "week", "point", "case") and measure.unit):
        return False
    if spelling == "one":
        return bool(measure.unit) and before in _SINGLES_OUT
    if spelling[0].isalpha():
        return bool(measure.unit) or "(" in match[0] or " " in spelling or before in _INTRODUCES_AMOUNT
    if re.match("0[0-9]", spelling) or scan.before(start).endswith(("+", "[", "/", "_", "<", "$")):
        return False
    if scan.follows_name(start) and before not in _INTRODUCES_AMOUNT and not measure.unit:
        return False
    if _YEAR.fullmatch(spelling) and measure.end == match.end():
        return spelling == "2000" and before in _INTRODUCES_AMOUNT
    return measure.end > match.end() or not (spelling.isdigit() and len(spelling) > 6)


def _read_one(match: re.Match[str], scan: Scan) -> Iterator[Found]:
    """ "an hour", "half a day", "a dollar"."""
    unit = UNITS[match["unit"]]
    if not scan.expected and scan.word_before(match.start()) in words("once twice times such what quite"):
        return
    amount = Decimal("0.5") if match["half"] else Decimal("1.5") if match["more"] else Decimal(1)
    yield Found(*match.span(), number(amount * unit.factor, scan.text[slice(*match.span())], unit.dimension))


def _read_times(match: re.Match[str], scan: Scan) -> Iterator[Found]:
    rate = _RATE.match(scan.folded, match.end())
    if rate or scan.expected:
        end, unit = (rate.end(), f"time/{_PERIODS[rate[1]]}") if rate else (match.end(), "time")
        yield Found(match.start(), end, number(1 if match[0] == "once" else 2, scan.text[match.start() : end], unit))


def _read_ordinal(match: re.Match[str], scan: Scan) -> Iterator[Found]:
    place = ORDINALS.get(match[0]) or int(match[0][:-2])
    idiom = match[0] in ("first", "second") or scan.word_after(match.end()) in ("party", "parties")
    fraction = scan.word_before(match.start()) in ("a", "one") and scan.word_after(match.end()) == "of"
    if scan.expected or not (idiom or fraction):
        yield Found(*match.span(), number(place, scan.text[slice(*match.span())]))


_SINGLE = words("hour day week fortnight month year dollar buck euro cent")
RULES = (
    Rule(
        {DIGIT, *NUMBER_WORDS},
        rf"(?P<minus>-)?(?P<currency>{_CURRENCY})?(?P<amount>{AMOUNT})(?:(?<=[a-z]) \(\d{{1,9}}\))?"
        rf"(?:-[$€£]?(?P<upper>{AMOUNT}))?",
        _read,
    ),
    Rule(
        _SINGLE,
        rf"(?:(?P<half>half an?|a half)|an?) (?P<unit>(?:business |working )day|{any_of(_SINGLE)})(?P<more> and a half)?\b",
        _read_one,
    ),
    Rule({"once", "twice"}, r"(?:once|twice)\b", _read_times),
    Rule(
        {"st", "nd", "rd", "th", *ORDINALS}, rf"(?:\d{{1,3}}(?:st|nd|rd|th)|{any_of(ORDINALS)})(?![\w-])", _read_ordinal
    ),
)
