"""The JSON values in a text, whether it is one document or has a value a line, with the line that each starts on."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from connectors.files.decoding import BadFileError

_DECODER = json.JSONDecoder(strict=False)
_GAP = re.compile(r"(?:[\s,\ufeff\x1a]++|(?:#|//|```)[^\n]*+)*+")
_NEXT_VALUE = re.compile(r"\n(?=[\[{])")


class Value(NamedTuple):
    line: int
    data: Any
    items: tuple["Value", ...] = ()
    """Those of a list."""


def json_values(text: str) -> Iterator[Value | BadFileError]:
    position, counted, line = _past_gap(text, 0), 0, 1
    while position < len(text):
        line, counted = line + text.count("\n", counted, position), position
        try:
            data, end = _DECODER.raw_decode(text, position)
            yield Value(line, data, tuple(_items(text, position, line, len(data))) if isinstance(data, list) else ())
        except (ValueError, RecursionError) as error:
            following = _NEXT_VALUE.search(text, position)
            end = following.end() if following else len(text)
            # A line that was cut short is only found wanting on the next.
            broken = min(getattr(error, "pos", position), position + len(text[position:end].rstrip()))
            cause = getattr(error, "msg", "nested too deeply, or an endless number").removesuffix(" at")
            yield BadFileError(f"not valid JSON ({cause})", line=line + text.count("\n", position, broken))
        position = _past_gap(text, end)


def _items(text: str, opening: int, line: int, count: int) -> Iterator[Value]:
    counted, end = opening, opening + 1
    for _ in range(count):
        start = _past_gap(text, end)
        line, counted = line + text.count("\n", counted, start), start
        data, end = _DECODER.raw_decode(text, start)
        yield Value(line, data)


def _past_gap(text: str, position: int) -> int:
    gap = _GAP.match(text, position)
    return gap.end() if gap else position
