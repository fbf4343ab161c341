"""Markdown in sections. A section's text is a verbatim slice, so that it can be quoted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

MOST_CHARACTERS = 5000

_HEADING = re.compile(r" {0,3}(#{1,6})(?:[ \t]+(.*))?$")
_FENCE = re.compile(r" {0,3}(```|~~~)")
_UNDERLINE = re.compile(r" {0,3}={3,}\s*$")
_RULER = re.compile(r"[\s|:-]*-[\s|:-]*$")
_LINK = re.compile(r"!?\[([^\[\]]{0,300})\]\([^()\s]{0,2000}\)")
_MARKUP = re.compile(r"\\(?=\W)|\*+|`|~~|\{#[^{}]{0,100}\}|\s#+\s*$")


@dataclass(frozen=True, slots=True)
class Section:
    headings: tuple[str, ...]
    text: str
    table_header: str = ""


def plain_text(markdown: str) -> str:
    """Without links' addresses, emphasis and escapes."""
    return " ".join(_MARKUP.sub("", _LINK.sub(r"\1", markdown)).split())


def split_sections(text: str) -> Iterator[Section]:
    """Every heading gives at least one section, though its text may be empty."""
    path: list[tuple[int, str]] = []
    lines: list[str] = []
    fence = None
    for line in text.split("\n"):
        if mark := _FENCE.match(line):
            fence = None if fence == mark[1] else fence or mark[1]
        if not fence and (found := _HEADING.match(line)):
            level, name = len(found[1]), found[2] or ""
        elif not fence and _UNDERLINE.match(line) and lines and lines[-1].strip():
            level, name = 1, lines.pop()
        else:
            lines.append(line)
            continue
        yield from _sections(path, lines)
        path = [*(step for step in path if step[0] < level), (level, plain_text(name[:1000])[:200])]
        lines = []
    yield from _sections(path, lines)


def split_text(text: str) -> Iterator[tuple[str, str]]:
    """Pieces that a reader can take at once, each with the header of the table that it continues."""
    start, header = 0, ""
    while len(text) - start > MOST_CHARACTERS:
        low, high = start + MOST_CHARACTERS // 3, start + MOST_CHARACTERS
        breaks = (text.rfind(mark, low, high) for mark in ("\n\n", "\n", ". ", " "))
        end = next((place + 1 for place in breaks if place > 0), high)
        yield text[start:end].strip("\n"), header
        header = _open_table(text[start:end], header)
        start = end
    yield text[start:].strip("\n"), header


def _sections(path: list[tuple[int, str]], lines: list[str]) -> Iterator[Section]:
    headings = tuple(name for _, name in path if name)
    for piece, header in split_text("\n".join(lines)):
        yield Section(headings, piece, header if piece.lstrip().startswith("|") else "")


def _open_table(piece: str, header: str) -> str:
    previous = ""
    for line in piece.strip("\n").split("\n"):
        if "|" not in line:
            header = ""
        elif len(line) < 1000 and _RULER.match(line):
            header = previous
        previous = line
    return header
