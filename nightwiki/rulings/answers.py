"""An answer in a person's words, read as the type that its topic has."""

import re

from nightwiki.errors import UsageError
from nightwiki.model.claim import CLOSED, MAX_QUOTE, OPEN
from nightwiki.model.fact import Fact
from nightwiki.model.people import Roster, name_key
from nightwiki.model.value import Value, ValueType
from nightwiki.values import Clock, find_values, make_value, same_value

LONGEST = 200
_EXPECTED: dict[ValueType, str] = {
    "date": "a date, such as 17 April or 2026-04-17",
    "time": "a time of day, such as 16:30",
    "number": "a number, such as 12 or 2.5%",
    "version": "a version, such as 2.4.1",
    "yes-no": "yes or no",
    "person": "a person's name",
}
_FOUND_IN_TEXT = {"date", "time", "number", "version"}
_STATES = dict.fromkeys(["done", "closed", "finished", "unblocked", "resolved"], CLOSED) | {"open": OPEN}
_DIGITS = re.compile(r"\d+(?:[.,]\d+)*")


def read_answer(fact: Fact, words: str, clock: Clock, roster: Roster) -> Value:
    if not words or len(words) > LONGEST:
        raise UsageError(f"An answer has 1 to {LONGEST} characters.")
    if fact.work:
        if (state := _STATES.get(name_key(words))) is None:
            raise UsageError(f'{fact.id} is open work, so its answer is "done" or "open".')
        return state
    known = [answer.value for answer in fact.answers]
    for old in sorted(known, key=lambda value: value.type not in _EXPECTED):
        if value := _like(old, words, clock, roster):
            return value
    expected = " or ".join(dict.fromkeys(_EXPECTED[value.type] for value in known))
    raise UsageError(f"{words!r} does not answer {fact.id} ({fact.question}). That takes {expected}.")


def read_revision(fact: Fact, before: str, after: str, clock: Clock, roster: Roster) -> Value:
    """The answer that a statement gives, now that a person has changed it from `before`."""
    if fact.work or not 0 < len(after) <= MAX_QUOTE:
        raise UsageError(f"That does not give {fact.id} an answer.")
    known = [answer.value for answer in (*fact.answers, *reversed(fact.replaced))]
    old = next((value for value in known if value.text in before), known[0])
    start, found, end = before.rpartition(old.text)
    if old.type in _FOUND_IN_TEXT:
        was, now = ({f.value for f in find_values(text, clock) if f.value.type == old.type} for text in (before, after))
        if len(new := [v for v in now if not any((v.key, v.unit) == (w.key, w.unit) for w in was)]) == 1:
            return new[0]
        if not new and any(same_value(value, old) for value in now):
            return old
    elif old.type == "person" and len(named := roster.named_in(after) - roster.named_in(before)) == 1:
        return read_answer(fact, named.pop().name, clock, roster)
    if found and after.startswith(start) and after.endswith(end):
        return read_answer(fact, after[len(start) : len(after) - len(end)], clock, roster)
    if old.type in _FOUND_IN_TEXT:
        raise UsageError(f"{after!r} does not answer {fact.id}. That takes {_EXPECTED[old.type]}.")
    return old if old.type == "person" and old.text in after else Value("text", after.casefold(), after)


def restate(fact: Fact, value: Value) -> str:
    """In the words that the fact has, where they hold the old value just once."""
    if fact.work:
        return fact.statement
    for answer in fact.answers:
        old = re.compile(rf"(?<!\w){re.escape(answer.value.text)}(?!\w)")
        others = [each.value.text for each in fact.replaced if each.value.text in answer.statement]
        if value.type != "yes-no" and not others and len(pieces := old.split(answer.statement)) == 2:
            return value.text.join(pieces)
    return asked_and_answered(fact, value)


def asked_and_answered(fact: Fact, value: Value) -> str:
    question = fact.question[:180]
    return f"{question} {value.text}" if question.endswith("?") else f"{question}: {value.text}"


def _like(old: Value, words: str, clock: Clock, roster: Roster) -> Value | None:
    if old.type == "person":
        name = roster.canonical(words.lstrip("@")) or words
        return Value("person", name_key(name), name) if any(map(str.isalpha, name)) else None
    if old.type == "number" and old.unit and _DIGITS.fullmatch(words) and len(_DIGITS.findall(old.text)) == 1:
        unit = _DIGITS.sub(words, old.text)
        # A bare number keeps the unit, unless that has a scale in it: 5000 for "$4k" is not $5000k.
        if not re.search(r"\d ?(?:[km]|bn|thousand|million|billion)\b", unit, re.IGNORECASE):
            words = unit
    rivals = {found.value.key for found in find_values(words, clock) if found.value.type == old.type}
    if len(rivals) > 1:
        raise UsageError(f"{words!r} holds more than one {old.type}. Give only the one that is right.")
    return make_value(old.type, words, clock)
