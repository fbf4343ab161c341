"""A page's tree of blocks as Markdown."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from textwrap import indent
from typing import Any

from connectors.notion.convert import UNTITLED, page_url, plain_id
from connectors.notion.rich_text import link, markdown, plain

DOCUMENTS = ("child_page", "child_database")
"""Blocks whose children are records of their own."""

_LIST_ITEMS = ("bulleted_list_item", "numbered_list_item", "to_do", "toggle")
_FILES = ("image", "video", "audio", "file", "pdf")


@dataclass
class Block:
    payload: dict[str, Any]
    children: list["Block"] = field(default_factory=list)
    unread: bool = False
    """Notion would not give its children."""

    @property
    def id(self) -> str:
        return plain_id(self.payload["id"])

    @property
    def type(self) -> str:
        return str(self.payload.get("type", "unsupported"))

    @property
    def content(self) -> dict[str, Any]:
        return self.payload.get(self.type) or {}


def flattened(blocks: Sequence[Block]) -> Iterator[Block]:
    for block in blocks:
        yield block
        yield from flattened(block.children)


def anchors(page: str, blocks: Sequence[Block]) -> dict[str, str]:
    """A heading that occurs twice gets none, since a link to the wrong section is worse than one to the page."""
    found: dict[str, list[str]] = {}
    for block in flattened(blocks):
        if block.type.startswith("heading_") and (heading := _heading(block)):
            found.setdefault(heading, []).append(block.id)
    return {heading: page_url(page, ids[0]) for heading, ids in found.items() if len(ids) == 1}


def render(blocks: Sequence[Block]) -> str:
    parts: list[str] = []
    previous, number = "", 0
    for block in blocks:
        number = number + 1 if block.type == previous else block.content.get("list_start_index") or 1
        if text := _block(block, number).strip("\n"):
            parts += ["\n" if block.type == previous and previous in _LIST_ITEMS else "\n\n", text]
        previous = block.type
    return "".join(parts[1:])


def _block(block: Block, number: int) -> str:
    if block.type == "table" and not block.unread:
        return _table(block)
    own = _own_text(block)
    inner = "<!-- not readable through Notion's API -->" if block.unread else render(block.children)
    if block.type in _LIST_ITEMS:
        marker = f"{number}." if block.type == "numbered_list_item" else "-"
        box = ("[x] " if block.content.get("checked") else "[ ] ") if block.type == "to_do" else ""
        gap = "\n" if block.children and block.children[0].type in _LIST_ITEMS else "\n\n"
        body = indent(f"{own}{gap}{inner}", " " * max(4, len(marker) + 1)).strip()
        return f"{marker} {box}{body}" if body else ""
    text = "\n\n".join(filter(None, (own, inner)))
    return indent(text, "> ", lambda line: True) if block.type == "quote" else text


def _own_text(block: Block) -> str:
    kind, content = block.type, block.content
    caption = markdown(content.get("caption"))
    if kind.startswith("heading_"):
        return f"{'#' * int(kind[-1])} {heading}" if (heading := _heading(block)) else ""
    if kind == "code":
        code = plain(content.get("rich_text"))
        fence = "```"
        while fence in code:
            fence += "`"
        language = content.get("language", "").removeprefix("plain text")
        return f"{fence}{language}\n{code}\n{fence}\n\n{caption}".strip()
    if kind == "equation":
        return f"$$\n{content.get('expression', '')}\n$$"
    if kind == "divider":
        return "---"
    if kind in DOCUMENTS:
        return link(content.get("title") or UNTITLED, page_url(block.id))
    if kind == "link_to_page":
        return page_url(plain_id(content[content["type"]]))
    # The address of an uploaded file is signed, and differs on every request.
    if (url := content.get("url") or (content.get("external") or {}).get("url")) and kind != "image":
        return link(plain(content.get("caption")) or content.get("name") or url, url)
    if kind in _FILES:
        return caption or content.get("name") or ""
    icon = (content.get("icon") or {}).get("emoji", "") if kind == "callout" else ""
    title = content.get("title")
    return f"{icon} {markdown(content.get('rich_text') or (title if isinstance(title, list) else None))}".strip()


def _heading(block: Block) -> str:
    return " ".join(plain(block.content.get("rich_text")).split())


def _table(table: Block) -> str:
    rows = [
        [" ".join(markdown(cell).split()).replace("|", "\\|") for cell in row.content.get("cells", ())]
        for row in table.children
    ]
    if not rows:
        return ""
    width = max(map(len, rows))
    # People seldom switch the header row on, and the export takes the first row as one either way.
    rows.insert(1, ["---"] * width)
    return "\n".join(f"| {' | '.join(row + [''] * (width - len(row)))} |" for row in rows)
