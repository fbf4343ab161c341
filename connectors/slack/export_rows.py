"""The objects in one of an export's JSON arrays, each with its line."""

import json
import re
from collections.abc import Iterator

from connectors.files.decoding import BadFileError, decode, parse_json
from connectors.importer import ExportFile, Skipped
from connectors.slack.names import Payload

_START = re.compile(r"\s*(\[?)\s*")
_BETWEEN = re.compile(r"[\s,]*")
_DECODER = json.JSONDecoder(strict=False)


def rows(file: ExportFile) -> Iterator[tuple[str, Payload] | Skipped]:
    """Where each object is, and the object. A file that breaks off still gives all that comes before the break."""
    try:
        text = decode(file.read(-1))
    except BadFileError as error:
        yield error.skipped(file.origin)
        return
    start = _START.match(text)
    assert start
    position, counted, line = start.end(), 0, 1
    while position < len(text) and text[position] != "]":
        line, counted = line + text.count("\n", counted, position), position
        where = f"{file.origin}:{line}"
        try:
            row, end = _DECODER.raw_decode(text, position)
            if "\\ud" in text[position:end].lower():
                row = parse_json(text[position:end])
        except (ValueError, RecursionError):
            yield Skipped(where, "not valid JSON from here on; download the Slack export again")
            return
        yield (where, row) if isinstance(row, dict) else Skipped(where, "not a Slack message, user or channel")
        gap = _BETWEEN.match(text, end)
        position = gap.end() if gap else end
    if not text.strip() or (start[1] and position == len(text)):
        yield Skipped(f"{file.origin}:{line}", "the file is cut short; download the Slack export again")
    elif text[position + 1 :].strip("\x1a\0 \t\n"):
        yield Skipped(f"{file.origin}:{line}", "text follows the end of the JSON list, and was not read")
