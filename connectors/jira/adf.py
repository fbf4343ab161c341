"""Atlassian Document Format, the JSON trees of API version 3, as Markdown."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from connectors.jira.markup import Names, code_span, fenced, link, quoted, table, wiki_to_markdown

Json = Mapping[str, Any]

_MARKS = {"strong": "**", "em": "_", "strike": "~~"}
_LISTS = ("bulletList", "orderedList", "taskList", "decisionList")
_INLINE = ("text", "hardBreak", "mention", "emoji", "status", "date", "inlineCard", "mediaInline", "placeholder")


def to_markdown(body: object, names: Names) -> str:
    """A description or comment in either of Jira's formats."""
    if isinstance(body, Mapping):
        return _node(body, names).strip()
    return wiki_to_markdown(str(body), names) if body else ""


def _node(node: Json, names: Names) -> str:
    attrs, children = node.get("attrs") or {}, node.get("content") or []
    match node.get("type"):
        case "text":
            return _marked(node)
        case "hardBreak":
            return "\n"
        case "rule":
            return "---"
        case "placeholder":
            return ""
        case "mention":
            return "@" + ((attrs.get("text") or "").lstrip("@") or names(attrs.get("id", "")) or "someone")
        case "emoji" | "status":
            return str(attrs.get("text") or attrs.get("shortName") or "")
        case "date":
            return _day(attrs.get("timestamp"))
        case "inlineCard" | "blockCard" | "embedCard":
            return str(attrs.get("url") or (attrs.get("data") or {}).get("url") or "")
        case "media" | "mediaInline":
            return f"(attachment: {attrs['alt']})" if attrs.get("alt") else "(attachment)"
        case "codeBlock":
            return fenced("".join(child.get("text", "") for child in children), attrs.get("language") or "")
        case "heading":
            return f"{'#' * min(6, int(attrs.get('level') or 1))} {_content(node, names)}"
        case "blockquote":
            return quoted(_content(node, names))
        case "expand" | "nestedExpand" if attrs.get("title"):
            return f"**{attrs['title']}**\n\n{_content(node, names)}"
        case "table" if children:
            rows = [row.get("content") or [] for row in children]
            headed = all(cell.get("type") == "tableHeader" for cell in rows[0])
            return table([[_content(cell, names) for cell in row] for row in rows], headed=headed)
        case kind if kind in _LISTS:
            return "\n".join(_item(item, kind, names) for item in children)
    return _content(node, names)


def _content(node: Json, names: Names, between: str = "\n\n") -> str:
    children = node.get("content") or []
    inline = all(child.get("type") in _INLINE for child in children)
    return ("" if inline else between).join(filter(None, (_node(child, names) for child in children)))


def _item(item: Json, kind: str, names: Names) -> str:
    if item.get("type") in _LISTS:
        return "    " + _node(item, names).replace("\n", "\n    ")
    done = (item.get("attrs") or {}).get("state") == "DONE"
    markers = {"orderedList": "1. ", "taskList": "- [x] " if done else "- [ ] ", "decisionList": "- Decision: "}
    return markers.get(kind, "- ") + _content(item, names, "\n").replace("\n", "\n    ")


def _marked(node: Json) -> str:
    whole = str(node.get("text") or "")
    text = core = whole.strip()
    if not core:
        return whole
    marks = {mark.get("type"): mark.get("attrs") or {} for mark in node.get("marks") or []}
    if "code" in marks:
        text = code_span(text)
    for name, sign in _MARKS.items():
        if name in marks:
            text = f"{sign}{text}{sign}"
    if target := marks.get("link", {}).get("href"):
        text = link(text, target)
    # Markdown's marks must touch the words.
    return whole.replace(core, text, 1)


def _day(milliseconds: Any) -> str:
    try:
        return datetime.fromtimestamp(int(milliseconds) / 1000, UTC).date().isoformat()
    except (TypeError, ValueError, OverflowError, OSError):
        return ""
