"""A page's comments. Notion lists only open threads, and one block's at a time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any

from connectors.notion.blocks import Block, flattened
from connectors.notion.client import ItemError, Json, NotionClient
from connectors.notion.convert import SOURCE, block_of, page_url, plain_id
from connectors.notion.rich_text import markdown
from connectors.notion.tree import Tree
from connectors.source import Gone, Known, Record, Stored

MOST_BLOCKS = 200
"""How many blocks of one page are asked for comments."""


def blocks_to_ask(blocks: Sequence[Block]) -> list[str]:
    """Those with text, last edited first. A synced copy's comments belong to the page with the original."""
    borrowed = {
        inner.id for block in flattened(blocks) if block.content.get("synced_from") for inner in flattened([block])
    }
    written = [
        block
        for block in flattened(blocks)
        if block.id not in borrowed and (block.content.get("rich_text") or block.content.get("cells"))
    ]
    written.sort(key=lambda block: block.payload.get("last_edited_time", ""), reverse=True)
    return [block.id for block in written[:MOST_BLOCKS]]


def comment_record(comment: Json, thread: Sequence[Json], page: Record, user: Mapping[str, Any]) -> Record:
    # Times are rounded to the minute, which would lose the order of quick replies.
    order = timedelta(milliseconds=thread.index(comment))
    block = comment["parent"].get("block_id")
    anchor = f"#{plain_id(block)}" if block else ""
    shown = comment.get("display_name") or {}
    return Record(
        source=SOURCE,
        id=plain_id(comment["id"]),
        kind="message",
        at=_edited(comment) + order,
        created=datetime.fromisoformat(comment["created_time"]) + order,
        author=shown.get("resolved_name") or user.get("name"),
        author_email=(user.get("person") or {}).get("email"),
        bot=user.get("type") == "bot" or shown.get("type") == "integration",
        container=page.container,
        parent=page.id if comment is thread[0] else plain_id(thread[0]["id"]),
        url=f"{page_url(page.id)}?d={plain_id(comment['discussion_id'])}{anchor}",
        text=markdown(comment.get("rich_text")),
    )


def _edited(comment: Json) -> datetime:
    return datetime.fromisoformat(comment.get("last_edited_time") or comment["created_time"])


class Comments:
    def __init__(self, client: NotionClient, tree: Tree, known: Known, stored: Iterable[Stored]) -> None:
        self._client, self._tree, self._known = client, tree, known
        self._replies: dict[str | None, list[str]] = defaultdict(list)
        for item in stored:
            self._replies[item.parent].append(item.id)

    def read(self, page: Record, blocks: Sequence[str], since: datetime, *, confirm: bool) -> Iterator[Record | Gone]:
        """From the page, `blocks`, and blocks that had some before. With `confirm`, ask after those not listed."""
        firsts = self._replies.get(page.id, [])
        held = {*firsts, *(reply for first in firsts for reply in self._replies.get(first, []))}
        earlier = [block_of(record.url) for first in firsts if (record := self._known.latest(first))]
        threads: dict[str, dict[str, Json]] = defaultdict(dict)
        for block in dict.fromkeys([page.id, *filter(None, earlier), *blocks]):
            for comment in self._listed(block, is_page=block == page.id):
                threads[comment["discussion_id"]][plain_id(comment["id"])] = comment
        for comments in threads.values():
            thread = sorted(comments.values(), key=lambda comment: comment["created_time"])
            if not held.isdisjoint(comments) or max(map(_edited, thread)) >= since:
                for comment in thread:
                    yield comment_record(comment, thread, page, self._tree.user(comment.get("created_by")))
        if confirm:
            # A resolved thread is not listed either, and it is often where the decision is.
            unlisted = sorted(held.difference(*threads.values()))
            if deleted := frozenset(name for name in unlisted if not self._client.find(f"comments/{name}")):
                yield Gone(deleted)

    def _listed(self, block: str, *, is_page: bool) -> list[Json]:
        try:
            return list(self._client.each("comments", block_id=block))
        except ItemError as error:
            if error.status in (400, 404) or (error.status == 403 and not is_page):
                return []
            raise
