"""Amounts, in digits or in words."""

import re
from decimal import Context, Decimal

from nightwiki.values.scanning import any_of

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
_SMALL += "seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_PLACES = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
_PLACES += "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"

CARDINALS = {word: n for n, word in enumerate(_SMALL.split())} | {
    word: n * 10 for n, word in enumerate(_TENS.split(), 2)
}
ORDINALS = {word: n for n, word in enumerate(_PLACES.split(), 1)} | {"thirtieth": 30, "thirty-first": 31}
ORDINALS |= {f"twenty-{word}": n for n, word in enumerate(_PLACES.split()[:9], 21)}
SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "lakh": 10**5, "million": 10**6, "crore": 10**7}
SCALES |= {"billion": 10**9, "trillion": 10**12}
SUFFIXES = {"k": 10**3, "m": 10**6, "mm": 10**6, "mn": 10**6, "mil": 10**6, "b": 10**9, "bn": 10**9}
NUMBER_WORDS = frozenset({*CARDINALS, *SCALES, "half"})

_SCALE = any_of(SCALES) + r"\b"
_BELOW_100 = rf"(?:{any_of(_TENS.split())}(?:[ -]{any_of(_SMALL.split()[1:10])})?|{any_of(_SMALL.split())})\b"
DIGITS = (
    r"(?:\d{1,3}(?:,\d\d)?(?:,\d{3}){1,5}(?:\.\d{1,9})?|\d{1,3}(?:\.\d{3}){1,4},\d\d|[1-9]\d{0,2}(?:\.\d{3}){2,4}"
    r"|\d{1,3}(?: 000){1,3}|\d{1,9},\d\d?|\d{1,15}(?:\.\d{1,9})?|\.\d{1,9})(?!\d)"
)
AMOUNT = (
    rf"(?:{DIGITS}(?: ?{_SCALE})?"
    rf"|(?:(?:a )?(?:quarter|half)(?: of)?(?: a)?|a|{_BELOW_100}(?: and a half)?) {_SCALE}"
    rf"(?: {_SCALE})?(?: (?:and )?{_BELOW_100}(?: {_SCALE}){{0,2}}){{0,3}}"
    rf"|{_BELOW_100}(?: and a half)?)"
)

_DIGITS = re.compile(DIGITS)
_WRITTEN = re.compile(rf"(?<![a-z0-9]){AMOUNT}")
_EUROPEAN = re.compile(r"[\d.]+,\d\d?|\d+(?:\.\d{3}){2,}")
_PRECISION = Context(prec=18)


def read_amount(spelling: str) -> Decimal:
    """The number that a match of `AMOUNT` stands for."""
    total = group = Decimal(0)
    if digits := _DIGITS.match(spelling):
        plain = digits[0].replace(".", "").replace(",", ".") if _EUROPEAN.fullmatch(digits[0]) else digits[0]
        group = Decimal(plain.replace(",", "").replace(" ", ""))
    for word in re.findall("[a-z]+", spelling):
        if word in CARDINALS:
            group += CARDINALS[word]
        elif word in ("half", "quarter"):
            group += Decimal("0.5" if word == "half" else "0.25")
        elif word in SCALES:
            group = (group or Decimal(1)) * SCALES[word]
            if SCALES[word] > 100:
                total, group = total + group, Decimal(0)
    return total + group


def written_amount(text: str) -> Decimal | None:
    """The amount before any unit is applied: 5 for "5 days". None where a suffix scales it, as in "$5k"."""
    lowered = text.lower()
    match = _WRITTEN.search(lowered)
    if not match or re.match(rf"{any_of(SUFFIXES)}\b", lowered[match.end() :]):
        return None
    return read_amount(match[0])


def number_key(amount: Decimal) -> str:
    return format(amount.normalize(_PRECISION), "f") if amount else "0"
