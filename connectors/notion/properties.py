"""A row's properties, as the API gives them, turned into fields."""

from collections.abc import Mapping
from typing import Any, Protocol

from connectors.notion.convert import UNTITLED, plain_id
from connectors.notion.rich_text import date_range, plain

_MACHINE = ("created_time", "created_by", "last_edited_time", "last_edited_by", "button", "verification")


class Names(Protocol):
    def person(self, user: Mapping[str, Any]) -> str | None: ...

    def title(self, page: str) -> str | None: ...


def title_of(thing: Mapping[str, Any]) -> str:
    """Of a page, a database or a data source. A page's title property can have any name."""
    spans = thing.get("title")
    if thing["object"] == "page":
        spans = next((item["title"] for item in thing.get("properties", {}).values() if item["type"] == "title"), None)
    return " ".join(plain(spans).split()) or UNTITLED


def fields_of(properties: Mapping[str, Any], names: Names) -> dict[str, str]:
    return {name: _value(item, names) for name, item in properties.items() if item["type"] != "title"}


def aliases_of(properties: Mapping[str, Any]) -> tuple[str, ...]:
    """Keys such as TASK-12. A bare number names nothing outside its database."""
    ids = [item["unique_id"] for item in properties.values() if item["type"] == "unique_id"]
    return tuple(_key(unique) for unique in ids if unique.get("prefix") and unique.get("number") is not None)


def _key(unique: Mapping[str, Any]) -> str:
    return "-".join(str(part) for part in (unique.get("prefix"), unique.get("number")) if part is not None)


def _value(item: Mapping[str, Any], names: Names) -> str:
    kind = item["type"]
    value = item.get(kind)
    if value is None or kind in _MACHINE:
        return ""
    match kind:
        case "title" | "rich_text":
            return plain(value)
        case "checkbox" | "boolean":
            return "Yes" if value else "No"
        case "number":
            return f"{value:.15g}"
        case "date":
            return date_range(value)
        case "formula" | "rollup":
            return _value(value, names)
        case "unique_id":
            return _key(value)
        case "array":
            parts: list[str | None] = [_value(inner, names) for inner in value]
        case "people":
            parts = [names.person(user) for user in value]
        case "relation":
            parts = [names.title(plain_id(page["id"])) for page in value]
        case _:
            things = value if isinstance(value, list) else [value]
            parts = [
                thing.get("name") or thing.get("address") if isinstance(thing, dict) else str(thing) for thing in things
            ]
    return ", ".join(filter(None, parts))
