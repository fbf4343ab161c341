"""Cutting a part's text into sentences, list items, labelled lines and table cells. Each is a verbatim slice."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from nightwiki.model.passage import Part
from nightwiki.reading.local.words import plain

LONGEST = 700

_FENCE = re.compile(r"\s*(```|~~~)")
_HIDDEN = re.compile(r"<!--.*?(?:-->|\Z)|```[^\n`]+```", re.DOTALL)
_RULER = re.compile(r"[\s|:-]*-[\s|:-]*$")
_BULLET = re.compile(r"\s*(?:(?:[-*+•◦▪–]|\d{1,2}[.)]|\d{1,2}\.\d{1,2}(?= [A-Z][a-z]))\s+)*(?:\[([ xX])\]\s+)?")
_CELL = re.compile(r"(?:\\\||[^|])+")
_LABEL = re.compile(r"[*_`]{0,2}([^\W\d][^:.!?|]{0,48}?)[*_`]{0,2}:[*_]{0,2}\s+(?=\S)")
_STOP = re.compile(r"(?<=[.!?])[\"”')*_]{0,3}\s+(?=\S)|(?<=;)\s+| · ")
_ABBREVIATION = re.compile(
    r"(?:\b(?:e\.g|i\.e|vs|approx|incl|excl|mr|mrs|ms|dr|prof|st|cf|inc|rs|ltd|[ap]\.m|u\.s|n\.a|sept?|oct|nov|dec|jan|feb"
    r"|apr|aug)|(?<![\w.'’+-])(?-i:[A-Z]))\.\Z",
    re.IGNORECASE,
)
_MACHINE_WORD = re.compile(r"[\\{}<>]|\w/\S+/|[a-z]\.\w+\.[A-Za-z]|\w\(\S|[0-9a-f]{12}|\S{40}")
_LOG = re.compile(r"\d\d:\d\d:\d\d|[─-╿]|\b(?:INFO|WARN|DEBUG|ERROR|TRACE)\b|\.\w{1,5}:\d+|\w(?:Exception|Error):")
_CODE = re.compile(
    r"[{};]\s*$|^\s*(?:at \S+\(|\$ |File \"|Traceback|<\w+[ >/]|#include|import \w+\S*$|//)|=>|::|\w\(\w*\)[.;]"
)


@dataclass(frozen=True, slots=True)
class Segment:
    part: int
    start: int
    text: str
    form: Literal["sentence", "cell", "field", "title"] = "sentence"
    label: str = ""
    """What a `Label: value` line or a table's row is called."""
    body: int = 0
    """Where in `text` the label ends."""
    column: str = ""
    lead: str = ""
    """The line that introduces its list."""
    before: str = ""
    """The sentence before it in its paragraph."""
    ticked: bool | None = None
    """The state of its checkbox, if it has one."""

    @property
    def words(self) -> str:
        """The text, of the same length, with straight apostrophes."""
        return self.text.replace("’", "'")


def split_part(index: int, part: Part, table_header: str = "") -> Iterator[Segment]:
    if part.role == "field":
        name, _, _ = part.text.partition(": ")
        yield Segment(index, 0, part.text, "field", name, len(name) + 2)
    elif part.role == "title":
        yield Segment(index, 0, part.text, "title")
    else:
        yield from (each for each in _body(index, part.text, table_header) if _is_prose(each))


def _body(index: int, text: str, table_header: str) -> Iterator[Segment]:
    lines = list(_prose(text))
    header = [plain(cell[0]) for cell in _CELL.finditer(table_header.strip())]
    lead = ""
    for place, (start, line) in enumerate(lines):
        if _RULER.match(line):
            continue
        following = lines[place + 1][1] if place + 1 < len(lines) else ""
        if "|" in line and "|" in following and _RULER.match(following):
            header = [plain(cell[0]) for cell in _CELL.finditer(line.strip())]
        elif "|" in line and (header or line.lstrip().startswith("|")):
            yield from _cells(index, start + len(line) - len(line.lstrip()), line.strip(), header)
        elif bullet := _BULLET.match(line):
            header = []
            listed = bool(bullet[0].strip())
            ticked = None if bullet[1] is None else bullet[1] != " "
            if line.lstrip().startswith("#") and line.lstrip("# ") != line.lstrip("#"):
                lead = plain(line.lstrip("# "))[:80]
                continue
            for sentence in _sentences(index, start + bullet.end(), line[bullet.end() :]):
                yield replace(sentence, lead=lead if listed else "", ticked=ticked)
            if line.rstrip("*_ ").endswith(":") or not listed:
                words = plain(line[bullet.end() :])
                lead = words.rstrip(":") if len(words) <= 80 and not words.endswith((".", "!", "?")) else ""


def _prose(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are the author's own words, with those that were only wrapped joined again."""
    shown = _HIDDEN.sub(lambda hidden: "\n" * len(hidden[0]), text)
    fenced, start = False, 0
    held: tuple[int, int] | None = None
    for line in shown.split("\n"):
        end = start + len(line)
        if line.count("```") % 2 or (_FENCE.match(line) and "~~~" in line):
            fenced, line = not fenced, ""
        own = bool(line.strip()) and not (fenced or line.lstrip().startswith(">") or _is_code(line))
        if held and own and _continues(shown[slice(*held)], line):
            held = (held[0], end)
        else:
            if held:
                yield held[0], shown[slice(*held)]
            held = (start, end) if own else None
        start = end + 1
    if held:
        yield held[0], shown[slice(*held)]


def _is_prose(segment: Segment) -> bool:
    """Not a line of a log, a stack trace or a directory listing that was pasted without a fence."""
    if len(segment.text) > LONGEST:
        return False
    text = plain(segment.text)
    machine = sum(len(word) for word in text.split() if _MACHINE_WORD.search(word))
    return machine <= len(text) * 0.4 and not _LOG.search(text)


def _is_code(line: str) -> bool:
    return len(line) > 4000 or ("|" not in line and "`" not in line and bool(_CODE.search(line.rstrip(";"))))


def _continues(held: str, line: str) -> bool:
    last = held.rpartition("\n")[2]
    wrapped = 60 <= len(last) <= 125 and last.rstrip()[-1] not in ".!?:|" and "|" not in line
    return wrapped and line.lstrip()[0].isalpha() and line.lstrip()[0].islower() and not _LABEL.match(line.lstrip())


def _cells(index: int, start: int, line: str, header: list[str]) -> Iterator[Segment]:
    cells = [(cell.start() + len(cell[0]) - len(cell[0].lstrip()), cell[0].strip()) for cell in _CELL.finditer(line)]
    if not cells:
        return
    first, name = cells[0]
    if name.casefold() in ("x", "✓", "✔"):
        return  # a row of a register
    for place, (offset, cell) in enumerate(cells[1:], 1):
        if cell:
            # The row's name belongs in the quote, unless other answers stand between.
            begin = offset if any(re.search(r"\d", other) for _, other in cells[1:place]) or offset > 150 else first
            column = header[place] if place < len(header) else ""
            text = line[begin : offset + len(cell)]
            yield Segment(index, start + begin, text, "cell", plain(name), offset - begin, column)


def _sentences(index: int, start: int, line: str) -> Iterator[Segment]:
    begin, before = 0, ""
    stops = [
        stop
        for stop in _STOP.finditer(line)
        if not _ABBREVIATION.search(line[max(0, stop.start() - 9) : stop.start()])
        and line.rfind("[", 0, stop.start()) <= line.rfind("]", 0, stop.start())
    ]
    for end, following in [*((stop.start(), stop.end()) for stop in stops), (len(line), len(line))]:
        text = line[begin:end].rstrip("; \t\r")
        if any(character.isalnum() for character in text) or text.strip():
            label = _LABEL.match(text)
            named = label if label and len(label[1].split()) <= 6 else None
            name, body = (plain(named[1]), named.end()) if named else ("", 0)
            yield Segment(index, start + begin, text, label=name, body=body, before=before)
            before = text
        begin = following
