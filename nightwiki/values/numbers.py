"""Money, percentages, durations, measures, rates and counts."""

import re
from collections.abc import Iterator
from decimal import Decimal

from nightwiki.model.value import Value
from nightwiki.values.found import Found
from nightwiki.values.grammar import FUNCTION_WORDS, LABELS, is_plural
from nightwiki.values.measures import SPELLED_UNIT, Measure, rate_after, read_measures
from nightwiki.values.numerals import AMOUNT, NUMBER_WORDS, ORDINALS, number_key, read_amount
from nightwiki.values.scanning import DIGIT, END, Rule, Scan, any_of, words
from nightwiki.values.units import CURRENCIES, SYMBOLS, UNITS
from nightwiki.values.versions import VERSION, version_value

_CURRENCY = rf"(?:{any_of(SYMBOLS)}|{any_of(code.lower() for code in CURRENCIES)} ?\$?) ?"
_TO = re.compile(rf"(?: (?:to|or|and) | ?(?:->|→) ?)(?:{_CURRENCY})?{AMOUNT}(?:k\b)?")
_DOTTED = re.compile(rf"(?=[0-9]+\.){VERSION}", re.ASCII)
_YEAR = re.compile(r"(?:19[789]|20[0-4])[0-9]")
_INTRODUCES_AMOUNT = words("to is at of be was are from max maximum min minimum limit cap about only than net top size")
_SINGLES_OUT = words("only exactly just least most to max maximum need needs require requires")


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
    measures = read_measures(scan, match.end(), amount, currency)
    if not measures or not (scan.expected or _is_a_quantity(match, scan, measures[0])):
        return
    end = measures[0].end
    text = " ".join(scan.text[start:end].split())
    first, *others = (number(measure.amount, text, measure.unit) for measure in measures)
    if not first.unit and (to := _TO.match(scan.folded, end)) and match["upper"] is None:
        # "from 3 to 5 days": the unit is said once, for both
        shared = read_measures(scan, to.end(), amount, "")
        if shared and shared[0].unit and (unit := scan.text[to.end() : shared[0].end]):
            first = number(shared[0].amount, text + unit, shared[0].unit)
    if match["upper"]:
        upper = read_measures(scan, match.end(), read_amount(match["upper"]), currency)[0]
        if upper.amount <= measures[0].amount:
            return
        others.append(number(upper.amount, text, upper.unit))
    elif not first.unit and (dotted := _DOTTED.fullmatch(text)):
        others.append(version_value(dotted, text))
    yield Found(start, end, first, tuple(others))


def _is_a_quantity(match: re.Match[str], scan: Scan, measure: Measure) -> bool:
    spelling, start = match["amount"], match.start()
    before = scan.word_before(start)
    spelled = SPELLED_UNIT.match(scan.folded, match.end())
    if match["currency"]:
        return True
    if spelled and measure.end >= spelled.end():
        return not re.fullmatch(r"(?:19|20)\d0s", scan.folded[start : measure.end]) and (
            spelling != "one" or spelled[1] not in ("day", "second", "sec") or before in _INTRODUCES_AMOUNT
        )
    if before in LABELS and not (before in ("point", "case") and measure.unit):
        return False
    if spelling == "one":
        return bool(measure.unit) and before in _SINGLES_OUT
    if spelling[0].isalpha():
        return bool(measure.unit) or "(" in match[0] or " " in spelling or before in _INTRODUCES_AMOUNT
    if re.match("0[0-9]", spelling) or scan.before(start).endswith(("+", "[", "/", "_", "<", "$")):
        return False
    if scan.follows_name(start) and not (measure.unit or before in _INTRODUCES_AMOUNT or _is_a_setting(before)):
        return False
    if _YEAR.fullmatch(spelling) and measure.end == match.end():
        return spelling in ("2000", "2048") and (before in _INTRODUCES_AMOUNT or _is_a_setting(before))
    return measure.end > match.end() or not (spelling.isdigit() and len(spelling) > 6)


def _is_a_setting(name: str) -> bool:
    """Retries 5 says how many, where Apollo 5 says which."""
    return is_plural(name) and name not in FUNCTION_WORDS


def _read_one(match: re.Match[str], scan: Scan) -> Iterator[Found]:
    """Such as "an hour", "half a day", "a dollar"."""
    unit = UNITS[match["unit"]]
    if not scan.expected and scan.word_before(match.start()) in words("once twice times such what quite"):
        return
    amount = Decimal("0.5") if match["half"] else Decimal("1.5") if match["more"] else Decimal(1)
    amount = Decimal("0.25") if match["quarter"] else amount
    yield Found(*match.span(), number(amount * unit.factor, scan.text[slice(*match.span())], unit.dimension))


def _read_share(match: re.Match[str], scan: Scan) -> Iterator[Found]:
    """One in five is twenty per cent."""
    if (whole := read_amount(match["whole"])) > 1:
        yield Found(*match.span(), number(round(100 / whole, 2), scan.text[slice(*match.span())], "%"))


def _read_times(match: re.Match[str], scan: Scan) -> Iterator[Found]:
    rate = rate_after(scan.folded, match.end())
    if rate or scan.expected:
        end, unit = (rate[0], f"time/{rate[1]}") if rate else (match.end(), "time")
        yield Found(match.start(), end, number(1 if match[0] == "once" else 2, scan.text[match.start() : end], unit))


def _read_ordinal(match: re.Match[str], scan: Scan) -> Iterator[Found]:
    place = ORDINALS.get(match[0]) or int(match[0][:-2])
    idiom = match[0] in ("first", "second") or scan.word_after(match.end()) in ("party", "parties")
    fraction = scan.word_before(match.start()) in ("a", "one") and scan.word_after(match.end()) == "of"
    if scan.expected or not (idiom or fraction):
        yield Found(*match.span(), number(place, scan.text[slice(*match.span())]))


def _read_term(match: re.Match[str], scan: Scan) -> Iterator[Found]:
    """Net-30 and T+2. Whether their days are working days is for the context to say."""
    yield Found(*match.span(), number(int(match["days"]), scan.text[slice(*match.span())]))


_SINGLE = words("hour day week fortnight month year dollar buck euro cent")
RULES = (
    Rule(
        {DIGIT, *NUMBER_WORDS},
        rf"(?P<minus>-)?(?P<currency>{_CURRENCY})?(?P<amount>{AMOUNT})(?:(?<=[a-z]) \(\d{{1,9}}\))?"
        rf"(?:%?-[$€£]?(?P<upper>{AMOUNT}))?",
        _read,
    ),
    Rule(
        _SINGLE,
        rf"(?:(?P<half>half an?|a half)|(?P<quarter>(?:a )?quarter of an?)|an?(?: full| whole)?|one (?:full|whole)) "
        rf"(?P<unit>(?:business |working )day|{any_of(_SINGLE)})"
        r"(?P<more> and a half)?\b",
        _read_one,
    ),
    Rule({"net", "t"}, rf"(?:net-?|t ?\+ ?)(?P<days>\d{{1,3}}){END}", _read_term, needs=r"net-?[0-9]|t ?\+"),
    Rule({"one"}, rf"one in (?:every )?(?P<whole>(?!(?:19|20)\d\d){AMOUNT}){END}", _read_share, needs="one in "),
    Rule({"once", "twice"}, r"(?:once|twice)\b", _read_times),
    Rule(
        {"st", "nd", "rd", "th", *ORDINALS}, rf"(?:\d{{1,3}}(?:st|nd|rd|th)|{any_of(ORDINALS)})(?![\w-])", _read_ordinal
    ),
)
