"""Tools' arguments and results, cut to size. Secrets are masked first, since half of one would not be recognised."""

import json
import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from nightwiki.masking import mask_secrets

MOST_ARGUMENTS = 2000
MOST_RESULT = 2000
"""Characters, each with the notes of what was cut."""

_GAP = " [… cut …] "
_MOST_MASKED = 24_000
"""Masking is slow. This reaches further past what is kept of each end than a private key is long."""
_DEEPEST = 8
_ALLOWANCES = ((1500, 100), (800, 50), (400, 30), (200, 20), (100, 10), (60, 5))
"""Characters to a string and entries to a list or object, tried in turn."""


def cut(text: str, most: int) -> str:
    """Keeps both ends: a command's outcome is usually last."""
    if len(text) <= most:
        return text
    kept = max(most - len(_GAP), 0)
    tail = kept // 3
    return text[: kept - tail] + _GAP + text[len(text) - tail :]


def cut_result(text: str) -> str:
    return cut(_masked(text), MOST_RESULT) if len(text) > MOST_RESULT else text


def cut_arguments(given: object) -> str:
    """Valid JSON, or nothing. What was not JSON stands under `input`."""
    if given is None or given == "":
        return ""
    value = _parsed(given) if isinstance(given, str) else given
    if len(whole := _dumped(_rewritten(value, str))) <= MOST_ARGUMENTS:
        return whole
    masked = _rewritten(value, _masked)
    for characters, entries in _ALLOWANCES:
        if len(text := _dumped(_rewritten(masked, partial(cut, most=characters), entries))) <= MOST_ARGUMENTS:
            return text
    # An escape takes at most six characters.
    return _dumped({"input": cut(_dumped(masked), MOST_ARGUMENTS // 7)})


def _masked(text: str) -> str:
    return mask_secrets(cut(text, _MOST_MASKED))


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return {"input": text}


def _dumped(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _rewritten(value: Any, change: Callable[[str], str], entries: int | None = None, depth: int = 0) -> Any:
    """The value with each string changed, and with nothing that JSON cannot hold."""
    if isinstance(value, Mapping | list | tuple) and depth >= _DEEPEST:
        return "…"
    if isinstance(value, Mapping):
        return {str(key): _rewritten(inner, change, entries, depth + 1) for key, inner in list(value.items())[:entries]}
    if isinstance(value, list | tuple):
        kept = [_rewritten(inner, change, entries, depth + 1) for inner in value[:entries]]
        return kept if len(kept) == len(value) else [*kept, f"[… {len(value) - len(kept):,} more …]"]
    if value is None or isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    return change(str(value))
