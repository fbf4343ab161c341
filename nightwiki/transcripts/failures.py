"""Whether a tool's result is evidently an error, for formats that have no flag for it."""

import json
import re
from collections.abc import Mapping
from typing import Any

_OPENING = re.compile(
    r"\W{0,3}(?:(?i:error|fatal|failed|failure|exception)(?:\[\w+\])?"
    r"(?:[:!]|\s*$| (?:to|executing|calling|while|\d{3})\b)"
    r"|(?i:an error occurred|permission denied|command failed|command timed out)|tool_use_error>"
    r"|Traceback \(most recent call last\)|[\w.]{0,80}[a-z](?:Error|Exception):|npm (?:ERR!|error)"
    r"|[^\n]{0,120}: (?:command not found|No such file or directory|Permission denied)(?:\n|$))"
)
_EXIT = re.compile(
    r"^\W?(?:process |command )?exit(?:ed with)?(?: exit)?[ _](?:code|status)[:= ]+(-?\d{1,4})\b", re.I | re.M
)
_EXIT_KEYS = ("exit_code", "exitCode", "returncode", "return_code")
_ENDS = 300
"""An exit status is reported at a result's start or end. One in the middle is something that was read."""


def evident_error(result: str) -> bool:
    text = result.strip()
    if text.startswith(("{", "[")):
        try:
            return reports_error(json.loads(text))
        except (ValueError, RecursionError):
            pass
    if status := _EXIT.search(text[:_ENDS]) or _EXIT.search(text[-_ENDS:]):
        return int(status[1]) != 0
    return bool(_OPENING.match(text))


def reports_error(value: Any) -> bool:
    """Whether a structured result says that the call failed."""
    if not isinstance(value, Mapping):
        return False
    parts = [value, *(inner for key in ("metadata", "outcome") if isinstance(inner := value.get(key), Mapping))]
    return (
        any(part.get(key) not in (None, 0, "0") for part in parts for key in _EXIT_KEYS)
        or any(value.get(key) for key in ("error", "is_error", "isError"))
        or any(value.get(key) is False for key in ("ok", "success"))
        or value.get("status") in ("error", "failed")
        or any(str(part.get("type")).endswith(("_error", "timeout")) for part in parts)
    )
