"""The Docs API's JSON to Markdown, with every tab and a link to each heading."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from connectors.drive.document import Document, blocks, markdown_table
from connectors.drive.item import Item

Json = Mapping[str, Any]

_LEVELS = {"TITLE": 1} | {f"HEADING_{level}": level for level in range(1, 7)}
# Docs marks smart chips that it cannot give as text with private-use characters.
_PLACEHOLDER = re.compile("[\ue000-\uf8ff]")


def from_google_doc(payload: Json, item: Item) -> Document:
    tabs = list(_tabs(payload.get("tabs") or [{"documentTab": payload}], 1))
    anchors: dict[str, str] = {}
    parts = []
    for tab, depth in tabs:
        about, content = tab.get("tabProperties", {}), tab.get("documentTab", {})
        link = item.link(f"tab={about['tabId']}") if "tabId" in about else item.url
        if len(tabs) > 1 and (title := about.get("title")):
            parts.append(f"{'#' * min(depth, 6)} {title}")
            anchors.setdefault(title, link)
        parts.append(_Tab(content, link, depth if len(tabs) > 1 else 0, anchors).markdown())
    return Document(blocks(parts), anchors=anchors)


def _tabs(tabs: Sequence[Json], depth: int) -> Iterator[tuple[Json, int]]:
    for tab in tabs:
        yield tab, depth
        yield from _tabs(tab.get("childTabs", ()), depth + 1)


class _Tab:
    def __init__(self, content: Json, link: str, depth: int, anchors: dict[str, str]) -> None:
        self._content, self._link, self._depth, self._anchors = content, link, depth, anchors

    def markdown(self) -> str:
        elements = self._content.get("body", {}).get("content", ())
        runs = groupby(elements, key=lambda element: "bullet" in element.get("paragraph", {}))
        body = [("\n" if is_list else "\n\n").join(filter(None, map(self._block, run))) for is_list, run in runs]
        return blocks(
            [*body, *(_flat(note.get("content", ())) for note in self._content.get("footnotes", {}).values())]
        )

    def _block(self, element: Json) -> str:
        if table := element.get("table"):
            rows = (row.get("tableCells", ()) for row in table.get("tableRows", ()))
            return markdown_table([_flat(cell.get("content", ())) for cell in row] for row in rows)
        paragraph = element.get("paragraph", {})
        if not (text := _inline(paragraph)):
            return ""
        if "bullet" in paragraph:
            return f"{'  ' * paragraph['bullet'].get('nestingLevel', 0)}- {' '.join(text.split())}"
        style = paragraph.get("paragraphStyle", {})
        if not (level := _LEVELS.get(style.get("namedStyleType", ""))):
            return text
        heading = " ".join(_inline(paragraph, links=False).split())
        if anchor := style.get("headingId"):
            self._anchors.setdefault(heading, f"{self._link}#heading={anchor}")
        return f"{'#' * min(level + self._depth, 6)} {heading}"


def _flat(elements: Sequence[Json]) -> str:
    """A cell or a footnote on one line, with any table inside it."""
    parts = []
    for element in elements:
        parts.append(_inline(element.get("paragraph", {})))
        for row in element.get("table", {}).get("tableRows", ()):
            parts.extend(_flat(cell.get("content", ())) for cell in row.get("tableCells", ()))
    return " ".join(filter(None, parts))


def _inline(paragraph: Json, *, links: bool = True) -> str:
    parts = []
    for (struck, url), pieces in groupby(map(_piece, paragraph.get("elements", ())), key=lambda piece: piece[1:]):
        text = _PLACEHOLDER.sub("", "".join(piece[0] for piece in pieces)).replace("\v", "\n").replace("\xa0", " ")
        if words := text.strip():
            marked = f"[{words}]({url})" if links and url and url != words else words
            text = text.replace(words, f"~~{marked}~~" if struck else marked, 1)
        parts.append(text)
    return "".join(parts).strip()


def _piece(element: Json) -> tuple[str, bool, str | None]:
    """Its text, whether it is struck out, and where it links to."""
    kind = next((name for name in ("textRun", "person", "richLink", "dateElement") if name in element), "")
    part = element.get(kind, {})
    style, about = part.get("textStyle", {}), part.get(f"{kind}Properties", {})
    text = part.get("content") or next(filter(None, map(about.get, ("name", "email", "title", "displayText"))), "")
    return text, bool(style.get("strikethrough")), about.get("uri") or style.get("link", {}).get("url")
