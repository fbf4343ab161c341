"""One pull: what changed, then comments on busy pages, then the sweep."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from connectors.notion.client import ItemError, NotionClient
from connectors.notion.comments import Comments, blocks_to_ask
from connectors.notion.convert import page_url
from connectors.notion.departures import SHELF, Departures
from connectors.notion.discovery import Discovery
from connectors.notion.pages import fetch_blocks, live_record
from connectors.notion.state import Seen, State
from connectors.notion.tree import Node, Tree
from connectors.source import Event, Failure, Pull, Record, Shelved, SourceError
from nightwiki.config.notion import NotionSettings

SEARCH_LAG = timedelta(hours=1)
BUSY_FOR = timedelta(days=14)
MOST_BUSY_PAGES = 200
SWEEP_REQUESTS = 5000
"""About half an hour at Notion's usual limit."""
REQUESTS_PER_CHECKPOINT = 200


class Pulling:
    def __init__(self, client: NotionClient, settings: NotionSettings, request: Pull) -> None:
        self.client, self.settings, self.request = client, settings, request
        self.state = State.model_validate(request.state)
        self.floor = self.state.floor = min(self.state.floor or request.since, request.since)
        self.tree = Tree(client, settings.roots)
        self.found = Discovery(client, self.tree)
        self.departures = Departures(self.state, self.tree, request.known, settings.roots)
        self.comments = Comments(client, self.tree, request.known, request.known.on(SHELF))
        self.with_comments = settings.comments != "none"
        self.forced = set(request.retry)
        self.done: set[str] = set()
        self.checkpointed = client.requests
        cursor = self.state.cursor
        whole = request.sweep or self.state.roots != settings.roots
        self.since = None if whole or cursor is None else cursor - SEARCH_LAG

    def events(self) -> Iterator[Event]:
        yield from self._start()
        yield from self._visit_waiting()
        if not self.request.backfill:
            if self.request.sweep:
                yield from self._sweep()
            yield from self._busy_pages()
            yield from self.departures.settle()
        self.state.cursor, self.state.roots = self.request.until, self.settings.roots
        yield self.state.checkpoint()

    def _start(self) -> Iterator[Event]:
        roots = {root: self.tree.root(root) for root in self.settings.roots}
        if roots and not any(roots.values()):
            raise SourceError("none of its roots is shared with the connection")
        for root, node in roots.items():
            if node:
                self.found.add(node.kind, node.id)
            else:
                yield Failure(f"root:{root}", f"{page_url(root)} is not shared with the connection")
        self.found.search(self.since)
        for data_source in sorted(self.state.data_sources):
            self.found.add("data_source", data_source)
        for kind, _, native_id in (item.partition(":") for item in self.request.retry):
            if kind in ("page", "database", "data_source"):
                self.found.add(kind, native_id)
        leaving = [page for page, seen in self.state.pages.items() if seen.leaving]
        for page in (*leaving, *filter(self.request.known.latest, self.found.trash())):
            self.found.add("page", page)

    def _sweep(self) -> Iterator[Event]:
        """Ask after each page that was not listed, then read pages again: much can change without an edit time."""
        stored = [item.id for item in self.request.known.on(SHELF) if item.parent is None]
        for page in (*self.state.pages, *stored):
            self.found.add("page", page)
        yield from self._visit_waiting()
        budget = self.client.requests + SWEEP_REQUESTS
        for page, _ in sorted(self.state.pages.items(), key=lambda item: item[1].read):
            if self.client.requests >= budget:
                break
            if page not in self.done:
                self.forced.add(f"page:{page}")
                yield from self._guarded("page", page, self._page(page))
                yield from self._visit_waiting()

    def _busy_pages(self) -> Iterator[Event]:
        """A comment does not move its page's edit time, and there is no search for comments."""
        pages = self.state.pages
        recent = [page for page, seen in pages.items() if seen.active >= self.request.until - BUSY_FOR]
        for page in sorted(recent, key=lambda page: pages[page].active, reverse=True)[:MOST_BUSY_PAGES]:
            if page not in self.done and pages[page].is_under(self.settings.roots):
                yield from self._guarded("page", page, self._comments_alone(page))

    def _visit_waiting(self) -> Iterator[Event]:
        for kind, native_id in self.found.waiting():
            yield from self._guarded(kind, native_id, self._visit(kind, native_id))

    def _visit(self, kind: str, native_id: str) -> Iterator[Event]:
        if kind == "page":
            yield from self._page(native_id)
        else:
            self._database(kind, native_id)

    def _guarded(self, kind: str, native_id: str, visit: Iterator[Event]) -> Iterator[Event]:
        try:
            yield from visit
        except ItemError as error:
            yield Failure(f"{kind}:{native_id}", f"{page_url(native_id)}: {error}")
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            reason = f"Notion's answer has an unexpected form ({type(error).__name__})"
            yield Failure(f"{kind}:{native_id}", f"{page_url(native_id)}: {reason}")
        if self.client.requests - self.checkpointed >= REQUESTS_PER_CHECKPOINT:
            self.checkpointed = self.client.requests
            yield self.state.checkpoint()

    def _database(self, kind: str, native_id: str) -> None:
        """A linked view is not found, and is passed over: its rows are read where they live."""
        node = self.tree.node(kind, native_id)
        if not node or node.trashed or self.tree.root_of(node) is None:
            self.state.data_sources.discard(native_id)
        elif kind == "database":
            for data_source in node.data_sources:
                self.found.add("data_source", data_source)
        else:
            is_known = native_id in self.state.data_sources and f"{kind}:{native_id}" not in self.forced
            self.found.rows(native_id, self.since if is_known else None)
            self.state.data_sources.add(native_id)

    def _page(self, page: str) -> Iterator[Event]:
        seen = self.state.pages.get(page)
        node = self.tree.node("page", page)
        if not node or not self._belongs(node):
            self._depart(page, node)
        elif self.request.backfill:
            if self.request.since <= node.edited < self.request.until:
                yield from self._read(page)
            elif node.created < self.request.until:
                yield from self._comments_alone(page) if self.request.known.latest(page) else self._read(page)
        elif not seen or not seen.is_current(node.edited) or f"page:{page}" in self.forced:
            yield from self._read(page)
        else:
            seen.root, seen.holders = self._place(node)

    def _belongs(self, node: Node) -> bool:
        return self.tree.root_of(node) is not None and not self.tree.is_trashed(node)

    def _place(self, node: Node) -> tuple[str, tuple[str, ...]]:
        holders = tuple(f"{above.kind}:{above.id}" for above in self.tree.ancestors(node) if above.kind != "block")
        return self.tree.root_of(node) or "", holders

    def _depart(self, page: str, node: Node | None) -> None:
        self.done.add(page)
        if not self.request.backfill:
            self.departures.note(page, node)

    def _read(self, page: str) -> Iterator[Event]:
        # Asked for again, because a listing's copy can be hours old by now.
        payload, node = self.tree.fetch("page", page), self.tree.node("page", page)
        if not payload or not node or not self._belongs(node):
            self._depart(page, node)
            return
        self.done.add(page)
        blocks = fetch_blocks(self.client, page) or []
        record = live_record(self.client, self.tree, node, payload, blocks)
        self.found.children(blocks)
        yield self._shelved(record)
        root, holders = self._place(node)
        seen = Seen(edited=node.edited, read=self.request.until, active=node.edited, root=root, holders=holders)
        before, self.state.pages[page] = self.state.pages.get(page, seen), seen
        is_recent = node.edited >= self.request.since or node.edited != before.edited
        inline = self.settings.comments == "all" and is_recent
        yield from self._comments(record, blocks_to_ask(blocks) if inline else [], confirm=not self.request.backfill)

    def _comments_alone(self, page: str) -> Iterator[Event]:
        if record := self.request.known.latest(page):
            yield from self._comments(record, [], confirm=False)

    def _comments(self, page: Record, blocks: list[str], *, confirm: bool) -> Iterator[Event]:
        if not self.with_comments:
            return
        try:
            for found in self.comments.read(page, blocks, self.floor, confirm=confirm):
                if isinstance(found, Record):
                    self._note_activity(page.id, found.at)
                yield self._shelved(found) if isinstance(found, Record) else found
        except ItemError as error:
            if error.status != 403:
                raise
            self.with_comments = False
            yield Failure("comments", "the connection lacks the capability 'Read comments'")

    def _note_activity(self, page: str, at: datetime) -> None:
        if seen := self.state.pages.get(page):
            seen.active = max(seen.active, at)

    def _shelved(self, record: Record) -> Shelved:
        # An imported copy is dated by its download, and would hide what the page says now.
        stored = self.request.known.latest(record.id)
        return Shelved(SHELF, record.model_copy(update={"at": max(record.at, stored.at)}) if stored else record)
