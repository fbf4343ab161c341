"""Where things are in the workspace, and what they and people are called. One run's worth is kept."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from connectors.notion.client import ItemError, Json, NotionClient
from connectors.notion.convert import plain_id
from connectors.notion.properties import title_of

_KINDS = ("page", "block", "database", "data_source")


@dataclass(frozen=True, slots=True)
class Node:
    kind: str
    id: str
    title: str
    parent: tuple[str, str] | None
    """Its kind and id. None at the top of the workspace."""
    created: datetime
    edited: datetime
    trashed: bool
    data_sources: tuple[str, ...]


class Tree:
    def __init__(self, client: NotionClient, roots: tuple[str, ...]) -> None:
        self._client, self._roots = client, roots
        self._nodes: dict[tuple[str, str], Node | None] = {}
        self._users: dict[str, Json] = {}
        self._may_see_users = True
        self.refused: set[tuple[str, str]] = set()
        """Answered with 400, as a database is when asked for as a page. That says nothing about access."""

    def note(self, thing: Json) -> Node | None:
        """Take in an object from any reply. Some come with nothing but their id."""
        key = thing["object"], plain_id(thing["id"])
        if "last_edited_time" not in thing:
            return self.node(*key)
        self._nodes[key] = _node(thing)
        return self._nodes[key]

    def node(self, kind: str, native_id: str) -> Node | None:
        """None for what the connection cannot see."""
        if (kind, native_id) not in self._nodes:
            self.fetch(kind, native_id)
        return self._nodes[kind, native_id]

    def fetch(self, kind: str, native_id: str) -> Json | None:
        try:
            thing = self._client.find(f"{kind}s/{native_id}")
        except ItemError as error:
            if error.status != 400:
                raise
            thing = None
            self.refused.add((kind, native_id))
        if thing and "last_edited_time" not in thing:
            thing = None
        self._nodes[kind, native_id] = _node(thing) if thing else None
        return thing

    def root(self, native_id: str) -> Node | None:
        """A link does not say what it leads to, and a wiki looks like a page but is a database."""
        found = (self.node(kind, native_id) for kind in ("page", "database", "data_source"))
        return next(filter(None, found), None)

    def ancestors(self, node: Node) -> Iterator[Node]:
        seen = {(node.kind, node.id)}
        while node.parent and node.parent not in seen and (parent := self._parent(*node.parent)):
            seen.add(node.parent)
            yield (node := parent)

    def _parent(self, kind: str, native_id: str) -> Node | None:
        node = self.node(kind, native_id)
        return self.root(native_id) if (kind, native_id) in self.refused else node

    def holder(self, node: Node) -> Node | None:
        """The page or data source that it is in, past any columns and toggles."""
        return next((above for above in self.ancestors(node) if above.kind != "block"), None)

    def root_of(self, node: Node) -> str | None:
        """The nearest configured root that it is under: "" when none is configured, None when it is outside them."""
        if not self._roots:
            return ""
        if node.id in self._roots:
            return node.id
        return next((above.id for above in self.ancestors(node) if above.id in self._roots), None)

    def is_trashed(self, node: Node) -> bool:
        return node.trashed or any(above.trashed for above in self.ancestors(node))

    def title(self, page: str) -> str | None:
        return node.title if (node := self.node("page", page)) else None

    def person(self, user: Mapping[str, Any]) -> str | None:
        return self.user(user).get("name")

    def user(self, user: Mapping[str, Any] | None) -> Mapping[str, Any]:
        """As much as Notion will say. Names take a capability, and former members cannot be looked up."""
        if not user or user.get("name") or not self._may_see_users:
            return user or {}
        if user["id"] not in self._users:
            try:
                self._users[user["id"]] = self._client.find(f"users/{plain_id(user['id'])}") or {}
            except ItemError as error:
                if error.status != 403:
                    raise
                self._may_see_users = False
        return self._users.get(user["id"], {})


def _node(thing: Json) -> Node:
    parent = thing.get("parent") or {}
    kind = parent.get("type", "").removesuffix("_id")
    edited = datetime.fromisoformat(thing["last_edited_time"])
    return Node(
        kind=thing["object"],
        id=plain_id(thing["id"]),
        title=title_of(thing),
        parent=(kind, plain_id(parent[parent["type"]])) if kind in _KINDS else None,
        created=datetime.fromisoformat(thing.get("created_time") or thing["last_edited_time"]),
        edited=edited,
        trashed=bool(thing.get("in_trash", thing.get("archived"))),
        data_sources=tuple(plain_id(source["id"]) for source in thing.get("data_sources", ())),
    )
