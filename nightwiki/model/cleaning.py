"""A record as it may be stored: no secrets, and no characters that a database or a terminal chokes on."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from typing import Any

from nightwiki.masking import mask_secrets
from nightwiki.model.record import Record

_UNSTORABLE = re.compile(
    "\x1b\\[[0-9;]{0,20}m|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]"
)
LONGEST_CONTAINER = 300
"""It is indexed, and an entry of a PostgreSQL index holds 2,700 bytes."""
_LINE_END = re.compile(r"\r\n?")
_SECRET_NAMES = ("TOKEN", "KEY", "SECRET", "PASSWORD", "DATABASE_URL", "HEARTBEAT_URL")
_IDENTITY = ("source", "site", "id", "parent")
_CONTENT = ("author", "author_email", "container", "url", "title", "text", "fields", "aliases", "anchors", "reactions")


def clean_text(text: str) -> str:
    return mask_secrets(text if text.isprintable() else _UNSTORABLE.sub("", _LINE_END.sub("\n", text)))


def without_secrets(message: str, secrets: Mapping[str, str]) -> str:
    """An error's text, fit to store. Our own tokens go whatever their shape."""
    for name, value in secrets.items():
        if len(value) >= 8 and any(word in name.upper() for word in _SECRET_NAMES):
            message = message.replace(value, "[secret]")
    return clean_text(message)[:1000]


def clean_record(record: Record) -> Record:
    return next(clean_records([record]))


def clean_records(records: Iterable[Record]) -> Iterator[Record]:
    clean = cache(clean_text)  # the same few authors, containers and fields come again and again
    return (_cleaned(record, clean) for record in records)


def _cleaned(record: Record, clean: Callable[[str], str]) -> Record:
    given = vars(record)
    changed: dict[str, Any] = {}
    for name in _IDENTITY:
        if (value := given[name]) and not value.isprintable() and _UNSTORABLE.search(value):
            changed[name] = _UNSTORABLE.sub("\ufffd", value)
    for name in _CONTENT:
        if (value := given[name]) and (cleaned := _within(value, clean)) != value:
            changed[name] = cleaned
    if len(container := changed.get("container", record.container) or "") > LONGEST_CONTAINER:
        changed["container"] = container[:LONGEST_CONTAINER]
    fields = changed.get("fields", record.fields)
    # A field's name can be what marks its value as a secret.
    if secret := [name for name, value in fields.items() if mask_secrets(line := f"{name}: {value}") != line]:
        changed["fields"] = fields | dict.fromkeys(secret, "[secret]")
    return record.model_copy(update=changed) if changed else record


def _within(value: Any, clean: Callable[[str], str]) -> Any:
    if isinstance(value, str):
        return clean(value)
    if isinstance(value, dict):
        return {clean(name): _within(item, clean) for name, item in value.items()}
    return tuple(_within(item, clean) for item in value)
