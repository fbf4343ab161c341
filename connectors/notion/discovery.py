"""Finding pages: by search, which lags and has gaps, and by walking down from roots and databases."""

from collections import deque
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import islice

from connectors.notion.blocks import Block, flattened
from connectors.notion.client import PAGE_SIZE, ItemError, Json, NotionClient
from connectors.notion.convert import plain_id
from connectors.notion.tree import Node, Tree


class Discovery:
    """Collects what there is to look at. Each thing is offered once in a run."""

    def __init__(self, client: NotionClient, tree: Tree) -> None:
        self._client, self._tree = client, tree
        self._waiting: deque[tuple[str, str]] = deque()
        self._offered: set[tuple[str, str]] = set()

    def add(self, kind: str, native_id: str) -> None:
        if (kind, native_id) not in self._offered:
            self._offered.add((kind, native_id))
            self._waiting.append((kind, native_id))

    def waiting(self) -> Iterator[tuple[str, str]]:
        while self._waiting:
            yield self._waiting.popleft()

    def search(self, since: datetime | None) -> None:
        for kind in ("data_source", "page"):
            for node in self._noted(self._client.search(kind)):
                if since and node.edited < since:
                    break
                self.add(node.kind, node.id)

    def trash(self) -> list[str]:
        """The last pages to go there. The sweep finds the rest, and all of them where this filter is refused."""
        try:
            nodes = self._noted(islice(self._client.search("page", in_trash=True), PAGE_SIZE))
            return [node.id for node in nodes if node.trashed]
        except ItemError as error:
            if error.status != 400:
                raise
            return []

    def rows(self, data_source: str, since: datetime | None) -> None:
        for node in self._noted(self._client.rows(data_source, since)):
            self.add(node.kind, node.id)

    def children(self, blocks: list[Block]) -> None:
        for block in flattened(blocks):
            if block.type == "child_page":
                self.add("page", block.id)
            elif block.type == "child_database":
                self.add("database", block.id)

    def _noted(self, things: Iterable[Json]) -> Iterator[Node]:
        for thing in things:
            if "last_edited_time" not in thing:
                self.add(thing["object"], plain_id(thing["id"]))
            elif node := self._tree.note(thing):
                yield node
