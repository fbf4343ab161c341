"""What every file format is converted to."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from connectors.files.decoding import BadFileError

SOURCE = "drive"
MAX_BYTES = 256 << 20
MAX_CHARACTERS = 10_000_000
TOO_LARGE = f"larger than the limit of {MAX_BYTES >> 20} MiB for one document"
TOO_LONG = f"holds more than the limit of {MAX_CHARACTERS:,} characters for one document"


class NoTextError(BadFileError):
    """The file is sound, but there is nothing in it to read."""


@dataclass(frozen=True)
class Document:
    """Markdown, and whatever the file says about itself."""

    text: str
    title: str | None = None
    author: str | None = None
    modified: datetime | None = None
    created: datetime | None = None
    url: str | None = None
    living: bool | None = None
    fields: Mapping[str, str] = field(default_factory=dict)
    anchors: Mapping[str, str] = field(default_factory=dict)


def blocks(parts: Iterable[str]) -> str:
    return "\n\n".join(part for part in parts if part.strip())


def markdown_table(rows: Iterable[Sequence[str]]) -> str:
    """The first row is the header. Empty rows and columns are left out."""
    filled = [row for row in rows if any(cell.strip() for cell in row)]
    columns = sorted({index for row in filled for index, cell in enumerate(row) if cell.strip()})
    if len(filled) * len(columns) * 3 > MAX_CHARACTERS:
        raise BadFileError(TOO_LONG)
    cells = [[_cell(row[index]) if index < len(row) else "" for index in columns] for row in filled]
    if cells:
        cells.insert(1, ["---"] * len(columns))
    return "\n".join(f"| {' | '.join(row)} |" for row in cells)


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|")
