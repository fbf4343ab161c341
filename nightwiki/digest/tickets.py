"""What the digest needs to know of a ticket."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime

from nightwiki.model.claim import Citation
from nightwiki.model.record import Record
from nightwiki.model.tickets import is_closed, ticket_field

_DROPPED = re.compile(r"cancel|won.?t|reject|declin|duplicate|archiv|obsolete|abandon|not planned|invalid|cannot", re.I)
_KEY = re.compile(r"[A-Z][A-Z0-9_]*-\d+|[\w./-]*#\d+")


@dataclass(frozen=True, slots=True)
class Ticket:
    citation: Citation
    """Its quote is the title, and its place the key, where it has one."""
    project: str
    assignee: str | None
    due: date | None
    open: bool
    finished: datetime | None
    """When it was closed with its work done, if that is known."""
    milestone: bool


def to_ticket(versions: Sequence[Record], project: str) -> Ticket:
    """`versions` are oldest first. Those before the last are needed only to date its closing."""
    record = versions[-1]
    key = next((name for name in (*record.aliases, record.id) if _KEY.fullmatch(name)), "")
    title = record.title or key or record.id
    return Ticket(
        Citation(record.key, record.source, record.id, record.url, record.author, record.at, title, key),
        project,
        ticket_field(record, "assignee"),
        _due(record),
        not is_closed(record),
        _finished(versions),
        (ticket_field(record, "type") or "").casefold() in {"milestone", "release"},
    )


def _due(record: Record) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat((ticket_field(record, "due date", "due", "release date") or "").strip()[:10])
    return None


def _finished(versions: Sequence[Record]) -> datetime | None:
    record = versions[-1]
    status, resolution = (ticket_field(record, *names) or "" for names in (("status", "state"), ("resolution",)))
    unmerged = ticket_field(record, "type") == "Pull request" and status != "Merged"
    if not is_closed(record) or unmerged or _DROPPED.search(f"{status} {resolution}"):
        return None
    for earlier, later in zip(versions[-2::-1], versions[::-1], strict=False):
        if not is_closed(earlier):
            return later.at
    # Never seen open: its last edit may be long after it was closed, so only its creation is sure.
    return record.created or versions[0].at
