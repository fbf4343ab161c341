"""The objects of a JSON file, whether it holds one, an array, pages one after another, or one on each line."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from connectors.files.decoding import parse_json

MOST_FAULTS = 50
# Besides brackets: a code fence or a comment line that came along when the JSON was pasted.
_BETWEEN = re.compile(r"(?:[\s,\[\]\ufeff\x1a]+|(?:```|//|#)[^\n]*)*+")
_FIRST_KEY = re.compile(r'\{\s*("\w+")')
_HALF_EMOJI = re.compile(r"\\u[dD][89a-fA-F]")
# Data frames write the id 12 as 12.0.
_DECODER = json.JSONDecoder(strict=False, parse_float=lambda text: float(text) if text[-2:] != ".0" else int(text[:-2]))


@dataclass(frozen=True)
class Entry:
    line: int
    value: dict[str, Any] | None
    fault: str = ""


def entries(text: str) -> Iterator[Entry]:
    """Each outermost object. After a broken one, reading goes on at the next that begins as it did."""
    position = counted = faults = 0
    line = 1
    while (start := _skip(text, position)) < len(text):
        line, counted = line + text.count("\n", counted, start), start
        try:
            value, position = _DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            # An object that is cut short is only found out in the next one.
            entry = Entry(
                error.lineno if error.pos < _next_like(text, start) else line,
                None,
                f"not valid JSON ({error.msg.removesuffix(' at')})",
            )
        except (RecursionError, ValueError):
            entry = Entry(line, None, "JSON that is nested too deeply or holds an endless number")
        else:
            if _HALF_EMOJI.search(text, start, position):
                value = parse_json(text[start:position])
            yield Entry(line, value) if isinstance(value, dict) else Entry(line, None, "not a JSON object")
            continue
        faults += 1
        if faults == MOST_FAULTS:
            yield Entry(entry.line, None, "too much broken JSON; the rest of the file was not read")
            return
        yield entry
        position = _next_like(text, start)


def _skip(text: str, position: int) -> int:
    between = _BETWEEN.match(text, position)
    return between.end() if between else position


def _next_like(text: str, start: int) -> int:
    first = _FIRST_KEY.match(text, start)
    opening = re.escape(first[0]) if first else r'\{\s*"'
    following = re.compile(opening).search(text, start + 1)
    return following.start() if following else len(text)
