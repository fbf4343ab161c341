"""The pieces of a text that a search may show. Each is a verbatim slice."""

import re
from collections.abc import Iterator

from nightwiki.model.claim import MAX_QUOTE

LONGEST = 300
_SENTENCE = re.compile(r"(?:[^.!?]|[.!?](?=\S))+[.!?]*")
_TABLE_HEAD = re.compile(r"^[^|\n]*\|.*\n[ |:]*-[ |:-]*$", re.MULTILINE)
_LETTER = re.compile(r"[^\W_]")


def snippets(text: str) -> Iterator[str]:
    """A paragraph, list item or table row stays whole if it is short, since the answer often follows the words."""
    for line in map(str.strip, _TABLE_HEAD.sub("", text).split("\n")):
        if len(line) > LONGEST:
            yield from _runs(line)
        elif _LETTER.search(line):
            yield line


def overlap(quote: str, snippet: str) -> bool:
    """Whether two slices of one text share a sentence or more."""
    return quote in snippet or snippet in quote or any(len(s) > 20 and s.strip() in snippet for s in _sentences(quote))


def _sentences(text: str) -> list[str]:
    return [sentence for line in text.split("\n") for sentence in _SENTENCE.findall(line)]


def _runs(line: str) -> Iterator[str]:
    """Each sentence, with as many of the next as fit."""
    spans = [
        (start, min(start + MAX_QUOTE, sentence.end()))
        for sentence in _SENTENCE.finditer(line)
        for start in range(sentence.start(), sentence.end(), MAX_QUOTE)
    ]
    last = 0
    for first, (start, _) in enumerate(spans):
        if last == len(spans) - 1 and first:
            return
        last = max(first, last)
        while last + 1 < len(spans) and spans[last + 1][1] - start <= LONGEST:
            last += 1
        if run := line[start : spans[last][1]].strip():
            yield run
