"""CSV as spreadsheets save it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

_SEPARATORS = "\x1f,;\t|"
"""The first is in no file, so it wins when none of the others fits: the file has one column."""
_DECLARED = re.compile(r'\A"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_SAMPLE_ROWS = 50
_MAX_CELL = 2**31 - 1


@dataclass(frozen=True)
class Row:
    line: int
    """Where the row starts in the file, from 1."""
    cells: tuple[str, ...]
    """Trimmed. At least as many as the header has; more only where the row overflows it."""


@dataclass(frozen=True)
class Table:
    header: tuple[str, ...]
    """Trimmed, in the file's own case. Names may repeat."""
    rows: tuple[Row, ...]
    preamble: tuple[str, ...] = ()
    """The lines above the header, such as a title."""
    unclosed: int | None = None
    """The line of a row whose quote is never closed. That row is not in `rows`."""

    def columns(self, *names: str) -> list[int]:
        """The position of every column that has one of these names, whatever its case and spacing."""
        wanted = {_plain(name) for name in names}
        return [index for index, name in enumerate(self.header) if _plain(name) in wanted]


def read_table(text: str) -> Table:
    """Read decoded text. Empty rows are dropped, and text with no rows gives an empty header."""
    csv.field_size_limit(_MAX_CELL)
    if declared := _DECLARED.match(text):
        separator, text = declared[1], text[declared.end() - 1 :]
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _regularity(text, candidate))
    rows, unclosed = _all_rows(text, separator)
    if not rows or not text.strip(f"{_SEPARATORS} \n"):
        return Table((), (), unclosed=unclosed)
    start = header_position([row.cells for row in rows[:_SAMPLE_ROWS]])
    header = _fitted(rows[start].cells, 0)
    return Table(
        header,
        tuple(Row(row.line, _fitted(row.cells, len(header))) for row in rows[start + 1 :]),
        tuple(" ".join(filter(None, row.cells)) for row in rows[:start]),
        unclosed,
    )


def header_position(rows: list[tuple[str, ...]]) -> int:
    """The first row that is about as full as the fullest: a title or a note fills only a cell or two."""
    filled = [sum(map(bool, cells)) for cells in rows]
    fullest = max(filled)
    return next(index for index, count in enumerate(filled) if count == fullest or count > max(1, fullest / 2))


def _plain(name: str) -> str:
    return " ".join(name.replace("_", " ").casefold().split())


def _fitted(cells: tuple[str, ...], width: int) -> tuple[str, ...]:
    end = len(cells)
    while end > width and not cells[end - 1]:
        end -= 1
    return cells[:end] + ("",) * (width - end)


def _rows(text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    line = 1
    for raw in reader:
        cells = tuple(cell.strip() for cell in raw)
        if any(cells):
            yield Row(line, cells)
        line = reader.line_num + 1


def _all_rows(text: str, separator: str) -> tuple[list[Row], int | None]:
    # An open quote swallows all that follows it, this last line included.
    end = "\ue000"
    rows = list(_rows(f"{text}\n{end}", separator))
    last = rows.pop()
    if last.cells == (end,):
        return rows, None
    rest = "\n" * last.line + "".join(text.split("\n", last.line)[last.line :])
    return [*rows, *_rows(rest, separator)], last.line


def _regularity(text: str, separator: str) -> tuple[int, int]:
    """What share of the first rows agree on a width of two or more, and that width."""
    widths = Counter(len(row.cells) for row in islice(_rows(text[: 1 << 20], separator), _SAMPLE_ROWS))
    total = widths.total()
    # A wrong separator tears quoted cells into many uneven rows, or cuts only the few that hold it.
    uncut = widths.pop(1, 0)
    fits = ((round(3 * count / total), width) for width, count in widths.items() if count >= uncut or width > 3)
    return max(fits, default=(0, 0))
