"""What the export and the API have in common: a page's identity, its links and its record."""

import re
from collections.abc import Iterable, Mapping
from datetime import datetime, time

from nightwiki.config.notion import notion_id
from nightwiki.model.record import Record

SOURCE = "notion"
UNTITLED = "Untitled"

_NOTION_LINK = re.compile(r"/|https?://(?:[\w-]+\.)*notion\.(?:so|com|site)/", re.IGNORECASE)
_BLOCK = re.compile(r"#([0-9a-f]{32})$")
_PLAIN_NAMES = {
    "status": "Status",
    "assign": "Assignee",
    "assignee": "Assignee",
    "assignees": "Assignee",
    "assigned to": "Assignee",
    "due": "Due date",
    "due date": "Due date",
}
_CLOSED = {"done", "complete", "completed", "closed", "cancelled", "canceled", "archived", "won't do"}


def plain_id(uuid: str) -> str:
    return uuid.replace("-", "").lower()


def page_url(page: str, block: str | None = None) -> str:
    """Made from the id alone, because the API's `url` changes with the title and has changed host."""
    return f"https://www.notion.so/{page}" + (f"#{block}" if block else "")


def block_of(url: str | None) -> str | None:
    found = _BLOCK.search(url or "")
    return found[1] if found else None


def steady_link(url: str) -> str:
    """A link to a Notion page in its one form. Any other link is left as it is."""
    page = notion_id(url) if _NOTION_LINK.match(url) else None
    return page_url(page, block_of(url)) if page else url


def date_text(moments: Iterable[datetime]) -> str:
    """A date or a range, in ISO form. Midnight stands for the whole day."""
    return " → ".join(at.date().isoformat() if at.time() == time() else at.isoformat("T", "minutes") for at in moments)


def page_record(
    page: str,
    *,
    title: str,
    text: str,
    fields: Mapping[str, str],
    at: datetime,
    created: datetime | None,
    container: str | None,
    author: str | None,
) -> Record:
    """A row with a status, and an assignee or a due date, is a task. It becomes a ticket, which can be closed."""
    named: dict[str, str] = {}
    # Sorted, because the API and the export each have an order of their own.
    for name, value in sorted(fields.items()):
        plain = _PLAIN_NAMES.get(name.strip().lower(), name.strip())
        if value.strip():
            named[name if plain in named or plain in fields else plain] = " ".join(value.split())
    is_task = "Status" in named and ("Assignee" in named or "Due date" in named)
    return Record(
        source=SOURCE,
        id=page,
        kind="ticket" if is_task else "page",
        at=at,
        created=created,
        author=author,
        container=container,
        url=page_url(page),
        title=title.strip() or UNTITLED,
        text="\n".join(line.rstrip() for line in text.replace("\xa0", " ").split("\n")).strip(),
        fields=named,
        living=False if is_task and named["Status"].lower() in _CLOSED else None,
    )
