"""Links and ticket keys in text, which tie a message to what it is about."""

import re
from urllib.parse import urlsplit

from nightwiki.model.record import Record

_REFERENCE = re.compile(r"https?://[^\s<>()\[\]|\"']{4,500}|\b[A-Z][A-Z0-9]{1,9}-\d{1,7}\b")
_PAGE_ID = re.compile(r"[0-9a-f]{32}$|(?<=/d/)[\w-]{20,}")
MOST_REFERENCES = 8


def aliases_of(record: Record) -> set[str]:
    if record.kind == "message":
        return set()
    return {as_alias(name) for name in (record.id, record.url, *record.aliases) if name and len(name.encode()) < 1000}


def references_in(text: str) -> list[str]:
    return list(dict.fromkeys(as_alias(found.rstrip(".,;:!?*_")) for found in _REFERENCE.findall(text)))[
        :MOST_REFERENCES
    ]


def as_alias(name: str) -> str:
    if not name.startswith(("http://", "https://")):
        return name
    try:
        address = urlsplit(name)
    except ValueError:
        return name
    # Notion and Drive addresses hold an id amid parts that change, such as the title.
    found = _PAGE_ID.search(address.path)
    return found[0] if found else f"{address.netloc.lower()}{address.path.rstrip('/')}"
