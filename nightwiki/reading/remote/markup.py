"""The tags that frame source text in a request. Source text cannot open or close one."""

import json
import re

_OURS = re.compile(
    r"<(?=\s*/?\s*(?:passage|part|about|subjects|topic|claim|context|quote|support|table_header|team_policy)\b)", re.I
)


def inert(text: str) -> str:
    return _OURS.sub("‹", text)


def tag(name: str, content: str, **attributes: object) -> str:
    """`content` must already be inert. Empty attributes are left out."""
    shown = "".join(
        f" {key}" if value is True else f" {key}={json.dumps(inert(str(value)), ensure_ascii=False)}"
        for key, value in attributes.items()
        if value
    )
    gap = "\n" if "\n" in content else ""
    return f"<{name}{shown}>{gap}{content}{gap}</{name}>"
