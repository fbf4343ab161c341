"""An issue's fields under plain names, as plain text."""

import re
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Any

from connectors.jira.adf import Json, to_markdown
from connectors.jira.markup import Names

SYSTEM = {
    "issuetype": "Type",
    "status": "Status",
    "resolution": "Resolution",
    "priority": "Priority",
    "assignee": "Assignee",
    "duedate": "Due date",
    "fixVersions": "Milestone",
    "versions": "Affects versions",
    "components": "Components",
    "labels": "Labels",
    "parent": "Parent",
    "environment": "Environment",
}
BLOCKED_BY = "Blocked by"
SPRINT = "Sprint"
_ORDER = {name: place for place, name in enumerate([*SYSTEM.values(), SPRINT, BLOCKED_BY])}
_PARENTS = ("epic link", "parent link")
_MACHINE_NAME = re.compile(
    r"rank(?: \(obsolete\))?|development|issue colou?r|epic (?:colou?r|status|name)|\[chart\].*|vulnerability|design"
    r"|time to (?:first response|resolution|done|close.*)|request participants|satisfaction.*|checklist progress.*",
    re.IGNORECASE,
)
_MACHINE_TYPE = re.compile(
    r"rank|devsummary|color|gh-epic-(?:status|label)|charting|sd-sla|vulnerability|jira\.toolkit|request-participants"
)
_ENCODED_SPRINT = re.compile(r"Sprint@\w+\[.*?\bname=(.*?),(?:startDate|goal|endDate|state|rapidViewId)=", re.DOTALL)
_MOMENT = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d[\d:.]*(?:Z|[+-]\d\d:?\d\d)")


def custom_name(name: str) -> str | None:
    """What a custom field is called in a record. None for one that only a machine writes."""
    name = " ".join(name.split())
    if name.casefold() in _PARENTS:
        return "Parent"
    return None if _MACHINE_NAME.fullmatch(name) else name or None


def catalogue(fields: Iterable[Json]) -> dict[str, str]:
    """The id and name of each custom field worth reading, from Jira's list of fields."""
    found = {}
    for field in fields:
        kind = str((field.get("schema") or {}).get("custom") or "")
        name = SPRINT if kind.endswith("gh-sprint") else custom_name(str(field.get("name") or ""))
        if name and str(field.get("id")).startswith("customfield_") and not _MACHINE_TYPE.search(kind):
            found[field["id"]] = name
    return found


def read_fields(raw: Json, custom: Mapping[str, str], names: Names) -> tuple[dict[str, str], dict[str, str]]:
    """The values by name, and the name that each field id has on this issue."""
    labels = dict(SYSTEM)
    values = {name: plain(raw.get(field), names) for field, name in SYSTEM.items()}
    own = {field: plain(raw[field], names) for field in sorted(custom) if field in raw}
    # Names repeat across a site, but seldom among the fields that one issue fills.
    for field in sorted(own, key=lambda field: not own[field]):
        name = custom[field]
        if name == "Parent":
            values[name] = values[name] or own[field]
        elif name not in values or own[field]:
            name = free_name(name, values)
            values[name] = own[field]
        else:
            continue
        labels[field] = name
    # The board API gives these two under names of its own.
    values["Parent"] = values["Parent"] or str((raw.get("epic") or {}).get("key") or "")
    values[SPRINT] = values.get(SPRINT) or plain([*(raw.get("closedSprints") or []), raw.get("sprint")], names)
    values[BLOCKED_BY] = joined(_open_blockers(raw))
    return arranged(values), labels


def free_name(name: str, taken: Mapping[str, str]) -> str:
    numbered = (f"{name} ({number})" for number in range(2, len(taken) + 3))
    return next(free for free in (name, *numbered) if free not in taken)


def arranged(values: Mapping[str, str]) -> dict[str, str]:
    """Without the empty ones and in one order, whichever way they came."""
    order = sorted(values, key=lambda name: (_ORDER.get(name, len(_ORDER)), name))
    return {name: values[name] for name in order if values[name]}


def joined(values: Iterable[str]) -> str:
    """Sorted, since Jira promises no order and a mere shuffle must not look like an edit."""
    return ", ".join(sorted(set(filter(None, values)), key=_natural))


def plain(value: Any, names: Names) -> str:
    if isinstance(value, list):
        return joined(plain(item, names) for item in value)
    if isinstance(value, Mapping):
        return _of_object(value, names)
    if value is None or isinstance(value, bool):
        return "Yes" if value else ""
    text = str(value).strip()
    if sprint := _ENCODED_SPRINT.search(text):
        return sprint[1]
    if _MOMENT.fullmatch(text):
        return minute(datetime.fromisoformat(text))
    if isinstance(value, float):
        return text.removesuffix(".0")
    return "" if text == "{}" else " ".join(to_markdown(text, names).split())


def minute(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M} UTC"


def is_done(raw: Json) -> bool:
    category = ((raw.get("status") or {}).get("statusCategory") or {}).get("key")
    return category == "done" if category else bool(raw.get("resolution"))


def _of_object(value: Json, names: Names) -> str:
    if value.get("type") == "doc":
        return " ".join(to_markdown(value, names).split())
    label = next((value[part] for part in ("displayName", "value", "name", "key", "title") if value.get(part)), "")
    text = " ".join(str(label).split()) if isinstance(label, str | int | float) else ""
    return f"{text} - {plain(value['child'], names)}" if value.get("child") else text


def _open_blockers(raw: Json) -> Iterable[str]:
    for link in raw.get("issuelinks") or []:
        kind, other = link.get("type") or {}, link.get("inwardIssue")
        blocks = kind.get("name") == "Blocks" or kind.get("inward") == "is blocked by"
        if other and blocks and not is_done(other.get("fields") or {}):
            yield other.get("key", "")


def _natural(text: str) -> list[str]:
    return [*(part.zfill(12) if part.isdigit() else part for part in re.split(r"(\d+)", text)), text]
