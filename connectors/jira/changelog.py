"""A ticket's earlier versions, found by undoing its changelog from the present backwards."""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from connectors.jira.adf import Json, to_markdown
from connectors.jira.fields import BLOCKED_BY, SPRINT, arranged, joined, plain
from connectors.jira.markup import Names
from connectors.jira.people import authorship
from nightwiki.model.record import Record

# Data Center gives no field ids, and these entries are not named after their fields.
_LOGGED_AS = {
    "fix version": "Milestone",
    "version": "Affects versions",
    "component": "Components",
    "issueparentassociation": "Parent",
    "parent": "Parent",
    "parent issue": "Parent",
    "epic link": "Parent",
    "parent link": "Parent",
    "sprint": SPRINT,
}
_ONE_AT_A_TIME = ("Milestone", "Affects versions", "Components", BLOCKED_BY)
_DAY = re.compile(r"\d{4}-\d\d-\d\d(?: 00:00:00\.0)?")


def former_keys(histories: Sequence[Json]) -> list[str]:
    items = [item for history in _newest_first(histories) for item in history.get("items") or []]
    return [item["fromString"] for item in items if item.get("field") == "Key" and item.get("fromString")]


def rewind(
    present: Record, histories: Sequence[Json], labels: Mapping[str, str], names: Names, *, complete: bool
) -> list[Record]:
    """Every version, oldest first, each with the time and author of the change that made it.

    `present` comes with the issue's creator as its author. `labels` names the fields by id.
    """
    versions: list[Record] = []
    state, since = present, present.created if complete else present.at
    for history in _newest_first(histories):
        items = history.get("items") or []
        at = datetime.fromisoformat(history["created"])
        earlier = _undone(state, items, labels, names)
        # What it said while it was restricted may be just what was taken out before it was opened.
        opened = any(item.get("field") == "security" and item.get("fromString") for item in items)
        if earlier != state or opened:
            versions.append(_dated(state, at, authorship(history.get("author"))))
            state = earlier
        if opened:
            return versions[::-1]
        since = since if complete else at
    # Where the start of the changelog is missing, so are the time and author of the oldest version.
    if complete or not versions:
        versions.append(_dated(state, min([since or present.at, *(version.at for version in versions)]), {}))
    return versions[::-1]


def _dated(record: Record, at: datetime, author: Mapping[str, Any]) -> Record:
    return Record.model_validate({**dict(record), **author, "at": at})


def _newest_first(histories: Sequence[Json]) -> list[Json]:
    def order(history: Json) -> tuple[datetime, str]:
        return datetime.fromisoformat(history["created"]), str(history.get("id")).zfill(20)

    return sorted(histories, key=order, reverse=True)


def _undone(record: Record, items: Sequence[Json], labels: Mapping[str, str], names: Names) -> Record:
    fields, title, text = dict(record.fields), record.title, record.text
    for item in reversed(items):
        if item.get("field") == "summary":
            title = " ".join((item.get("fromString") or "").split()) or title
        elif item.get("field") == "description":
            text = to_markdown(item.get("fromString"), names)
        elif name := _label(item, labels):
            fields[name] = _before(name, item, fields.get(name, ""), names)
    same_status = fields.get("Status") == record.fields.get("Status")
    # The changelog does not say which category a status was in.
    living = record.living if same_status else not fields.get("Resolution")
    return record.model_copy(update={"fields": arranged(fields), "title": title, "text": text, "living": living})


def _label(item: Json, labels: Mapping[str, str]) -> str | None:
    logged = str(item.get("field") or "")
    if logged == "Link":
        return BLOCKED_BY if "is blocked by" in f"{item.get('fromString')} {item.get('toString')}" else None
    if name := labels.get(item.get("fieldId") or logged) or _LOGGED_AS.get(logged.casefold()):
        return name
    return logged if not item.get("fieldId") and logged in labels.values() else None


def _before(name: str, item: Json, value: str, names: Names) -> str:
    raw, shown = str(item.get("from") or ""), str(item.get("fromString") or "")
    if name in _ONE_AT_A_TIME:
        removed, added = (raw, item.get("to")) if name == BLOCKED_BY else (shown, item.get("toString"))
        return joined({*value.split(", "), removed} - {added})
    if name == "Labels":
        return joined(shown.split())
    if name == SPRINT or raw.startswith("["):
        return joined(part.strip() for part in shown.strip("[]").split(","))
    # Dates are shown in the site's own pattern, but kept in ISO form beside it.
    if day := _DAY.fullmatch(raw) or _DAY.fullmatch(shown):
        return day[0][:10]
    return plain(raw if _DAY.match(raw) else shown, names)
