"""Fetching one page whole."""

from datetime import datetime

from connectors.notion.blocks import DOCUMENTS, Block, anchors, flattened, render
from connectors.notion.client import ItemError, Json, NotionClient
from connectors.notion.convert import page_record, plain_id
from connectors.notion.properties import aliases_of, fields_of, title_of
from connectors.notion.tree import Node, Tree
from nightwiki.model.record import Record

MAX_DEPTH = 50
_SHOWN_ITEMS = 25
"""How many items of a property come with its page."""


def fetch_blocks(client: NotionClient, holder: str, above: tuple[str, ...] = ()) -> list[Block] | None:
    """None where Notion refuses, as it does for AI blocks, embedded files and originals that are not shared."""
    try:
        blocks = [Block(payload) for payload in client.each(f"blocks/{holder}/children")]
    except ItemError as error:
        if error.status == 400 or (above and error.status in (403, 404)):
            return None
        raise
    path = (*above, holder)
    for block in blocks:
        original = (block.content.get("synced_from") or {}).get("block_id")
        inner = plain_id(original) if original else block.id
        if block.type not in DOCUMENTS and (original or block.payload.get("has_children")) and inner not in path:
            children = fetch_blocks(client, inner, path) if len(path) < MAX_DEPTH else None
            block.children, block.unread = children or [], children is None
    return blocks


def live_record(client: NotionClient, tree: Tree, node: Node, page: Json, blocks: list[Block]) -> Record:
    properties = {name: _whole(client, node.id, item) for name, item in page.get("properties", {}).items()}
    holder, editor = tree.holder(node), tree.user(page.get("last_edited_by"))
    # An edit to a synced block's original does not move the time of the pages that show it.
    block_edits = [block.payload.get("last_edited_time") for block in flattened(blocks) if block.type not in DOCUMENTS]
    record = page_record(
        node.id,
        title=title_of(page | {"properties": properties}),
        text=render(blocks),
        fields=fields_of(properties, tree),
        at=max([node.edited, *map(datetime.fromisoformat, filter(None, block_edits))]),
        created=node.created,
        container=holder.title if holder else None,
        author=editor.get("name"),
    )
    more = {
        "author_email": (editor.get("person") or {}).get("email"),
        "aliases": aliases_of(properties),
        "anchors": anchors(node.id, blocks),
    }
    return record.model_copy(update=more)


def _whole(client: NotionClient, page: str, item: Json) -> Json:
    kind = item["type"]
    if kind not in ("relation", "people", "title", "rich_text"):
        return item
    if not item.get("has_more", len(item[kind]) >= _SHOWN_ITEMS):
        return item
    return item | {kind: [part[kind] for part in client.each(f"pages/{page}/properties/{item['id']}")]}
