"""Telling a ruling from ordinary talk in a reply."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

Verb = Literal["answer", "maybe", "side", "dismiss", "wrong", "mute", "snooze", "undo", "unclear"]
"""`maybe` is an answer without "=". It counts only if its words are nothing but a value."""

MOST_LINES = 10
LONGEST_LINE = 600
FEW_WORDS = 5
_LINK = re.compile(r"<https?://[^<>|]*\|([^<>]*)>")
_MARKS = re.compile(r"[*`]|^[•◦-] ")
_OUR_ID = r"[CF][0-9]{1,9}"
_UNDO = re.compile(r"undo:? (R[0-9]{1,9})|(R[0-9]{1,9}):? undo", re.IGNORECASE)
_VERB_FIRST = re.compile(r"(wrong|mute|snooze|dismiss):? (.+)", re.IGNORECASE)
_VERBS: dict[Verb, str] = {
    "wrong": r"(?:is )?(?:wrong|incorrect)()",
    "dismiss": r"(?:(?:is )?(?:not a|no) conflict|dismiss)()",
    "mute": r"mute()",
    "snooze": r"snooze\b ?(.*)",
    "side": r"side ([0-9]{1,2})",
    "answer": r"= ?(.*)",
}
_LEAD = re.compile(r"(?:is|should be|it[’']s|it is) ", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Order:
    verb: Verb
    name: str = ""
    words: str = ""
    """Still in mrkdwn."""


def read_orders(text: str, shown: Collection[str], bot: str) -> list[Order]:
    """One for each line that gives a ruling. `shown` are the digest's ids and ticket keys, `bot` our user id."""
    mention = re.compile(rf"\s*<@{re.escape(bot)}(?:\|[^<>]*)?>[:,]?")
    addressed = mention.match(text)
    lines = text[addressed.end() if addressed else 0 :].splitlines()
    plain = (" ".join(_MARKS.sub("", _LINK.sub(r"\1", line[:LONGEST_LINE])).split()).rstrip(".!") for line in lines)
    orders = [order for line in plain if (order := _order(line, shown))]
    if len(orders) > MOST_LINES:
        return [Order("unclear", words=f"A reply can hold {MOST_LINES} rulings, so I took none of these.")]
    return orders or ([Order("unclear", words="I found no ruling in that.")] if addressed else [])


def _order(line: str, shown: Collection[str]) -> Order | None:
    if undo := _UNDO.fullmatch(line):
        return Order("undo", (undo[1] or undo[2]).upper())
    if re.fullmatch(rf"undo(?: {_OUR_ID})?", line, re.IGNORECASE):
        return Order("unclear", words="To undo a ruling, give the id from my confirmation, as in: undo R4.")
    first = _VERB_FIRST.fullmatch(line)
    name, rest = _split(first[2] if first else line, shown)
    if not name or "?" in rest:
        return None
    rest = f"{first[1]} {rest}".strip() if first else rest
    for verb, pattern in _VERBS.items():
        if found := re.fullmatch(pattern, rest, re.IGNORECASE):
            return Order(verb, name, found[1])
    if first:
        return None
    words = rest[lead.end() :] if (lead := _LEAD.match(rest)) else rest
    # People talk about tickets all day, and "F1" or "C4" need not be ours.
    is_ours = re.fullmatch(_OUR_ID, name) and (name in shown or any(map(str.isdigit, words)))
    return Order("maybe", name, words) if is_ours and 0 < len(words.split()) <= FEW_WORDS else None


def _split(line: str, shown: Collection[str]) -> tuple[str, str]:
    """The id that the line begins with, and the rest."""
    for name in (*sorted(shown, key=len, reverse=True), None):
        pattern = re.escape(name) if name else _OUR_ID
        if found := re.fullmatch(rf"({pattern})(?:[:,] ?| (?:[-–—] )?|(?==)|$)(.*)", line, re.IGNORECASE):
            return name or found[1].upper(), found[2]
    return "", ""
