"""A value that someone wrote on its own, with its type known."""

import re
from dataclasses import replace

from nightwiki.model.value import Value, ValueType
from nightwiki.values import numbers, times
from nightwiki.values.finding import DATE_RULES, apply_rules
from nightwiki.values.found import Clock
from nightwiki.values.scanning import Scan, words
from nightwiki.values.versions import VERSION, version_value

_YES = words("yes y true yep yeah enabled on allowed required supported approved")
_NO = words("no n false nope not never disabled off")
_NOTHING = words("free none nothing nil no")
_VERSION = re.compile(rf"(?<![\w.]){VERSION}(?!\w|\.\d)", re.ASCII)
_STAMP = re.compile(r"\A[0-9]{4}-[0-9]{2}-[0-9]{2}[T ]")
_DAYS_AFTER = re.compile(r"\A(?:[TD] ?\+|net[ -]?)(?=[0-9])", re.IGNORECASE)


def make_value(type: ValueType, text: str, clock: Clock) -> Value | None:
    """The value of that type which the text spells, or None if it spells none."""
    if not (text := " ".join(text.split())):
        return None
    folded = text.casefold()
    first_word = re.split(r"[\s,.;:!]", folded, maxsplit=1)[0]
    match type:
        case "date":
            found = apply_rules(DATE_RULES, Scan(text, clock, expected=True))
            return found[0].value if found else None
        case "time":
            return _time(_STAMP.sub("", text), clock)
        case "number":
            if found := apply_rules(numbers.RULES, Scan(_DAYS_AFTER.sub("", text), clock, expected=True)):
                return replace(found[0].value, text=text)
            return numbers.number(0, text) if first_word in _NOTHING and "limit" not in folded else None
        case "version":
            version = _VERSION.search(folded)
            return version_value(version, text) if version else None
        case "yes-no":
            answer = "yes" if first_word in _YES else "no" if first_word in _NO else None
            return Value(type, answer, answer) if answer else None
        case _:
            return Value(type, folded, text)


def _time(text: str, clock: Clock) -> Value | None:
    """A plain time is preferred to a bare number: the 3 of "3 March, 16:00" is no hour."""
    for expected in (False, True):
        if found := apply_rules(times.RULES, Scan(text, clock, expected=expected)):
            return found[0].value
    return None
