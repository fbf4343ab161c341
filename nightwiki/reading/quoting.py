"""Finding a reader's quote in the text that it was shown."""

import re

from nightwiki.model.claim import MAX_QUOTE

BARE = 14
"""A quote shorter than this is little more than its value."""
LONGEST_LEAD = 160
LEADING_WORDS = 4

_WORD = re.compile(r"(?<!\S)[*_`(]*\w\S*")
_CLAUSE_END = re.compile(r"[.!?;,|](?=\s)")
_SLACK = r"[\s*_`\\~>]"
_ALIKE = {c: f"[{group}]" for group in ("'‘’", '"“”', "–—-") for c in group}


def locate(quote: str, text: str) -> tuple[int, int] | None:
    """The span of `text` that the quote stands for. Only spacing, emphasis, case and typography may differ."""
    quote = quote.strip()
    if not quote or len(quote) > MAX_QUOTE:
        return None
    if (start := _whole_words(quote, text)) is not None:
        return start, start + len(quote)
    letters = [_ALIKE.get(c) or re.escape(c) for c in re.sub(_SLACK, "", quote)]
    found = (
        re.search(rf"(?<![^\W_]){f'{_SLACK}{{0,12}}'.join(letters)}(?![^\W_])", text, re.IGNORECASE)
        if letters
        else None
    )
    return found.span() if found and len(found[0]) <= MAX_QUOTE else None


def widen(text: str, start: int) -> int:
    """Where a quote that is a bare value should begin to be evidence: at its row's label, or a few words earlier."""
    before = text[max(0, start - LONGEST_LEAD) : start]
    line = before.rpartition("\n")[2]
    if line.lstrip().startswith("|") and (len(line) < len(before) or len(before) == start):
        return start - len(line.lstrip(" |"))
    words = list(_WORD.finditer(_CLAUSE_END.split(line)[-1]))[-LEADING_WORDS:]
    return start - len(words[0].string) + words[0].start() if words else start


def _whole_words(quote: str, text: str) -> int | None:
    # "5 days" must not be found in "15 days".
    start = text.find(quote)
    while start >= 0:
        end = start + len(quote)
        if not (_splits(text, start) or _splits(text, end)):
            return start
        start = text.find(quote, start + 1)
    return None


def _splits(text: str, place: int) -> bool:
    pair = text[place - 1 : place + 1] if place else ""
    return len(pair) == 2 and pair.isascii() and pair.isalnum()
