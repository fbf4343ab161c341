"""What a ticket's workflow fields mean."""

import re

from nightwiki.model.record import Record

_CLOSED = re.compile(
    r"done|closed|resolved|merged|complete[d]?|cancell?ed|won'?t (do|fix)|rejected|declined|duplicate|released|shipped"
    r"|archived|obsolete|abandoned",
    re.IGNORECASE,
)
_BLOCKED = re.compile(r"block|on hold|imped", re.IGNORECASE)
_WORKFLOW = frozenset(
    {"status", "state", "priority", "labels", "resolution", "sprint", "story points", "reporter", "creator", "draft"}
)


def ticket_field(record: Record, *names: str) -> str | None:
    return next((value for name, value in record.fields.items() if name.casefold() in names), None)


def is_closed(record: Record) -> bool:
    if record.kind != "ticket":
        return False
    if record.living is not None:
        return not record.living
    return bool(_CLOSED.fullmatch((ticket_field(record, "status", "state") or "").strip()))


def asserting_fields(record: Record) -> dict[str, str]:
    """A ticket moving through its workflow asserts nothing, except that it is stuck."""
    return {
        name: value
        for name, value in record.fields.items()
        if value.strip() and (name.casefold() not in _WORKFLOW or _BLOCKED.search(value))
    }
