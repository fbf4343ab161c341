"""What the team wants kept or ignored, as its policy file says."""

import re
from dataclasses import dataclass

REMIT_FILE = "policies/memory.md"
MOST_LINES = 100
LONGEST_LINE = 300
_HEADING = re.compile(r"#+\s+\W*(\w*)")
_ITEM = re.compile(r"\s*(?:[-*+•]|\d+[.)])\s+(.*\w.*)")


@dataclass(frozen=True, slots=True)
class Remit:
    keep: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()


def parse_remit(markdown: str) -> Remit:
    """The list items under the headings that begin with Keep and with Ignore."""
    lists: dict[str, list[str]] = {"keep": [], "ignore": []}
    under = ""
    for line in markdown.splitlines():
        if heading := _HEADING.match(line):
            under = heading[1].casefold()
        elif under in lists and (item := _ITEM.match(line)):
            lists[under].append(item[1].strip()[:LONGEST_LINE])
    return Remit(tuple(lists["keep"][:MOST_LINES]), tuple(lists["ignore"][:MOST_LINES]))
