"""Every value in a text."""

import re
from dataclasses import replace

from nightwiki.values import dates, numbers, relative_dates, times, versions
from nightwiki.values.days import MONTHS
from nightwiki.values.found import Clock, Found
from nightwiki.values.scanning import Rule, Scan
from nightwiki.values.units import DIMENSIONS

DATE_RULES = (*dates.RULES, *relative_dates.RULES)
# Of two readings of the same words, the earlier rule's wins.
RULES = (*DATE_RULES, *times.RULES, *versions.RULES, *numbers.RULES)

_TRIGGERS = frozenset().union(*(rule.triggers for rule in RULES))
_RANGE = re.compile(r" ?\\?- ?| (?:through|thru) ")


def find_values(text: str, clock: Clock) -> list[Found]:
    """The dates, times, numbers and versions in the text, in order and not overlapping."""
    return apply_rules(RULES, Scan(text, clock))


def apply_rules(rules: tuple[Rule, ...], scan: Scan) -> list[Found]:
    if _TRIGGERS.isdisjoint(scan.triggers):
        return []
    scan.drop_noise()
    candidates: list[Found] = []
    for rule in rules:
        if rule.triggers.isdisjoint(scan.triggers) or (rule.needs and not rule.needs.search(scan.folded)):
            continue
        for match in rule.pattern.finditer(scan.folded):
            try:
                candidates.extend(rule.read(match, scan))
            except OverflowError:
                continue  # a date beyond the calendar's ends
    return _in_order(candidates, scan)


def _in_order(candidates: list[Found], scan: Scan) -> list[Found]:
    """The earliest candidate wins, and of those that start together the longest, though a count yields to any other."""
    kept: list[Found] = []
    for found in sorted(candidates, key=lambda found: (found.start, _is_a_count(found), -found.end)):
        if kept and found.start < kept[-1].end:
            continue
        if kept and _is_a_range(kept[-1], found, scan):
            kept[-1] = replace(kept[-1], end=found.end, others=kept[-1].others + found.readings)
        elif kept and kept[-1].value == found.value and scan.folded[kept[-1].end : found.start] in (" ", ", ", " ("):
            closes = scan.folded[found.start - 1] == "(" and scan.folded.startswith(")", found.end)
            kept[-1] = Found(kept[-1].start, found.end + closes, found.value)  # tomorrow, March 11
        elif not (_is_a_count(found) and _is_an_impossible_day(found, scan)):
            kept.append(found)
    return kept


def _is_a_count(found: Found) -> bool:
    return found.value.type == "number" and found.value.unit.partition("/")[0] not in DIMENSIONS


def _is_a_range(first: Found, second: Found, scan: Scan) -> bool:
    if not (first.value.type == second.value.type == "date" and first.value.key < second.value.key):
        return False
    return bool(_RANGE.fullmatch(scan.folded, first.end, second.start))


def _is_an_impossible_day(found: Found, scan: Scan) -> bool:
    """The 31 of "31 February" counts nothing."""
    beside = {scan.word_before(found.start), scan.word_after(found.end)} - {"may"}
    return not found.value.unit and not beside.isdisjoint(MONTHS)
