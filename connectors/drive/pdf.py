"""The text of a PDF, with its wrapped lines joined again."""

import io
import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import Any

from pypdf import PasswordType, PdfReader

from connectors.drive.document import Document, NoTextError
from connectors.files.decoding import BadFileError
from nightwiki.config.settings import Settings

_ITEM = re.compile(r"[•●○▪◦‣\x7f*-]\s+")
_LIGATURE = re.compile("[\ufb00-\ufb06]")

# It logs every oddity that it recovers from.
logging.getLogger("pypdf").setLevel(logging.CRITICAL)


def from_pdf(data: bytes, settings: Settings) -> Document:
    reader = PdfReader(io.BytesIO(data))
    if reader.is_encrypted and reader.decrypt("") == PasswordType.NOT_DECRYPTED:
        raise BadFileError("protected by a password")
    text = without_margins([page.extract_text() for page in reader.pages])
    text = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    if not text.strip():
        raise NoTextError("a PDF with no text in it, such as a scan")
    document = Document(_unwrapped(text, dict(_headings(reader.outline, 1))))
    # A PDF's dates are often malformed, which is no reason to lose its text.
    with suppress(ValueError):
        if about := reader.metadata:
            author = str(about.author or "").strip()
            document = replace(document, author=author if author.lower() not in ("", "anonymous") else None)
            created = _zoned(about.creation_date, settings)
            document = replace(document, created=created, modified=_zoned(about.modification_date, settings) or created)
    return document


def without_margins(pages: list[str]) -> str:
    """Page numbers and running heads would land in the middle of sentences. A head is kept where it first appears."""
    lines = [page.strip().split("\n") for page in pages]
    edges = Counter(line for page in lines for line in {page[0], page[-1]})
    heads = {line for line, count in edges.items() if count > max(2, len(pages) / 2)}
    kept: list[str] = []
    for number, page in enumerate(lines, 1):
        folio = re.compile(rf"(?:page )?{number}(?: ?(?:of|/) ?\d+)?", re.IGNORECASE)
        for place, line in enumerate(page):
            if place not in (0, len(page) - 1) or not (folio.fullmatch(line) or (line in heads and line in kept)):
                kept.append(line)
    return "\n".join(kept)


def _zoned(moment: datetime | None, settings: Settings) -> datetime | None:
    return moment.replace(tzinfo=moment.tzinfo or settings.zone) if moment and 1990 < moment.year < 2999 else None


def _headings(outline: list[Any], level: int) -> Iterator[tuple[str, int]]:
    """The bookmarks, which are the only place where a PDF names its headings."""
    for entry in outline:
        if isinstance(entry, list):
            yield from _headings(entry, min(level + 1, 6))
        elif entry.title:
            yield " ".join(entry.title.split()), level


def _unwrapped(text: str, headings: dict[str, int]) -> str:
    lines = [" ".join(line.split()) for line in text.split("\n")]
    lengths = sorted(len(line) for line in lines if line)
    full = max(40, 0.8 * lengths[len(lengths) * 9 // 10])
    parts, previous = [], ""
    for line in filter(None, lines):
        if line in headings:
            parts.append(f"\n\n{'#' * headings[line]} {line}")
        elif item := _ITEM.match(line):
            parts.append(f"\n\n- {line[item.end() :]}")
        else:
            runs_on = line[0].islower() or (len(previous) >= full and not previous.endswith((".", "!", "?", ":")))
            parts.append(f" {line}" if runs_on and previous not in headings else f"\n\n{line}")
        previous = line
    return "".join(parts).strip()
