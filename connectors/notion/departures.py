"""What becomes of pages that are in the trash, outside the roots, or out of sight."""

from collections.abc import Iterator

from connectors.notion.client import ItemError
from connectors.notion.convert import page_url
from connectors.notion.state import State
from connectors.notion.tree import Node, Tree
from connectors.source import Failure, Gone, Known, Listing
from connectors.syncing import FEW_DELETIONS

SHELF = "workspace"
"""Pages move freely, so there is only one."""


class Departures:
    def __init__(self, state: State, tree: Tree, known: Known, roots: tuple[str, ...]) -> None:
        self._pages, self._tree, self._known, self._roots = state.pages, tree, known, roots
        self._removed: set[str] = set()
        self._private: set[str] = set()
        self._lost: set[str] = set()

    def note(self, page: str, node: Node | None) -> None:
        """`node` is None when Notion will not show the page."""
        seen = self._pages.get(page)
        if node and self._tree.is_trashed(node):
            self._removed.add(page)
        elif not seen:
            return
        elif not seen.is_under(self._roots):
            del self._pages[page]
        elif seen.root and not self._tree.root(seen.root):
            return  # lost access, which is reported for the root
        elif node or (("page", page) in self._tree.refused and self._tree.root(page)):
            self._removed.add(page)  # moved out of the roots, or turned into a wiki
        elif ("page", page) in self._tree.refused:
            raise ItemError("Notion refuses to give this page", 400)
        # Notion answers 404 to both. A page that leaves a shared place was restricted; otherwise access is lost.
        elif any(self._tree.node(*holder.split(":")) for holder in seen.holders):
            self._private.add(page)
        elif self._known.latest(page):
            self._lost.add(seen.holders[-1] if seen.holders else f"page:{page}")
        else:
            del self._pages[page]

    def settle(self) -> Iterator[Gone | Listing | Failure]:
        for top in sorted(self._lost):
            reason = "is no longer shared with the connection. Its text is kept until it is forgotten"
            yield Failure(top, f"{page_url(top.partition(':')[2])} {reason}")
        going = self._removed | self._private
        live = set(filter(self._known.latest, going))
        if len(live) > FEW_DELETIONS:
            # Left to the guard against mass deletion. What it lets through is erased on the next run.
            for page in live & self._pages.keys():
                self._pages[page].leaving = True
            stored = {item.id for item in self._known.on(SHELF) if item.parent is None}
            yield Listing(SHELF, frozenset((stored | self._pages.keys()) - live), top_level=True)
            going -= live
        yield Gone(frozenset(going & self._removed))
        yield Gone(frozenset(going & self._private), private=True)
        for page in going:
            self._pages.pop(page, None)
