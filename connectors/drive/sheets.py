"""CSV files and Excel workbooks as Markdown tables."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime, time
from typing import Any

from connectors.drive.document import MAX_CHARACTERS, TOO_LONG, Document, blocks, markdown_table
from connectors.files.decoding import BadFileError
from connectors.files.tables import header_position, read_table

_CURRENCY = re.compile(r"\[\$([^\]-]+)|(?<!\[)([$€£¥₹])")


def from_csv(text: str) -> Document:
    if len(text) > MAX_CHARACTERS:
        raise BadFileError(TOO_LONG)
    table = read_table(text)
    # The row with the open quote is kept as it was typed, so that nothing is lost.
    stray = text.split("\n")[table.unclosed - 1] if table.unclosed else ""
    return Document(
        blocks([*table.preamble, markdown_table([table.header, *(row.cells for row in table.rows)]), stray])
    )


def workbook_markdown(data: bytes) -> str:
    """A section for each visible sheet. A formula gives the value that was last calculated."""
    import openpyxl

    with warnings.catch_warnings():
        # It warns of each feature that it would drop on saving.
        warnings.simplefilter("ignore")
        with closing(openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as workbook:
            return blocks(_section(sheet) for sheet in workbook.worksheets if sheet.sheet_state == "visible")


def _section(sheet: Any) -> str:
    rows = list(_rows(sheet))
    if not rows:
        return ""
    start = header_position(rows[:50])
    above = (" ".join(filter(None, row)) for row in rows[:start])
    return blocks([f"## {sheet.title}", *above, markdown_table(rows[start:])])


def _rows(sheet: Any) -> Iterator[tuple[str, ...]]:
    # Some programs declare the wrong size, which would cut the sheet off.
    sheet.reset_dimensions()
    size = 0
    for row in sheet.iter_rows():
        cells = tuple("" if cell.value is None else _shown(cell.value, cell.number_format or "") for cell in row)
        size += len(cells) + sum(map(len, cells))
        if size > MAX_CHARACTERS:
            raise BadFileError(TOO_LONG)
        if any(cells):
            yield cells


def _shown(value: object, number_format: str) -> str:
    """What the cell means: 0.015 formatted as a percentage is 1.5%."""
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat(" ", "minutes")
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value).strip()
    if "%" in re.sub(r'"[^"]*"|\\.', "", number_format):
        return f"{value * 100:.12g}%"
    number = f"{value:.15g}"
    if currency := _CURRENCY.search(number_format):
        symbol = (currency[1] or currency[2]).strip()
        return f"{number} {symbol}" if symbol.isalpha() else f"{symbol}{number}"
    return f"{number}%" if "%" in number_format else number
