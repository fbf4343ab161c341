"""Figma's comments and versions as records."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from urllib.parse import quote

from nightwiki.model.record import Record

SOURCE = "figma"

Payload = Mapping[str, Any]


@dataclass(frozen=True)
class File:
    key: str
    name: str


def file_url(key: str) -> str:
    """This form leads to any kind of file, and does not change with its name."""
    return f"https://www.figma.com/file/{key}"


def comment_id(key: str, comment: str) -> str:
    return f"{key}/{comment}"


def version_id(key: str, version: str) -> str:
    return f"{key}/version/{version}"


def created(payload: Payload) -> datetime:
    return datetime.fromisoformat(payload["created_at"])


def comment_record(file: File, comment: Payload, first: Payload) -> Record:
    """`first` began the thread. Only it says where on the canvas the thread is pinned."""
    node = (first.get("client_meta") or {}).get("node_id")
    place = f"?node-id={quote(node.replace(':', '-'), safe='')}" if node else ""
    reactions: dict[str, set[str]] = defaultdict(set)
    for reaction in comment.get("reactions") or ():
        reactions[reaction["emoji"].strip(":").partition("::")[0]].add(_handle(reaction) or "someone")
    return Record(
        source=SOURCE,
        id=comment_id(file.key, comment["id"]),
        kind="message",
        at=created(comment),
        created=created(comment),
        author=_handle(comment),
        container=file.name,
        parent=comment_id(file.key, comment["parent_id"]) if comment.get("parent_id") else None,
        url=f"{file_url(file.key)}{place}#{comment.get('parent_id') or comment['id']}",
        text=(comment.get("message") or "").strip(),
        reactions={emoji: tuple(sorted(people)) for emoji, people in sorted(reactions.items())},
    )


def version_record(file: File, version: Payload) -> Record | None:
    """None for an autosave."""
    if not (label := (version.get("label") or "").strip()):
        return None
    return Record(
        source=SOURCE,
        id=version_id(file.key, version["id"]),
        kind="message",
        at=created(version),
        created=created(version),
        author=_handle(version),
        container=file.name,
        url=f"{file_url(file.key)}?version-id={version['id']}",
        text=f"{label}\n\n{version.get('description') or ''}".strip(),
    )


def _handle(payload: Payload) -> str | None:
    return (payload.get("user") or {}).get("handle")
