"""Whether the words before a date look back."""

import re

from nightwiki.values.scanning import Scan

_PAST = re.compile(
    r"\b(?:since|last|back in|(?:was|were|did|went|met|had|sent|ran|began|took|happened|shipped|launched|released"
    r"|merged|signed|started|joined|landed|deployed|discussed|finished|published|held|opened|closed|created"
    r"|(?:approved|completed|submitted|received) on)\b"
    r"[^.,;:!?\n]{0,30}) ?\Z"
)
_AHEAD = re.compile(r"\b(?:will|be|to|for|until|till|by|due|gets?|is|are|next|should)\b|'ll")


def looks_back(scan: Scan, position: int) -> bool:
    before = scan.before(position)
    past = _PAST.search(before)
    if not past:
        return False
    return past[0].startswith(("since", "last", "back")) or not _AHEAD.search(before, max(0, past.start() - 12))
