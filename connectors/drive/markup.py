"""Markdown as editors and Google Docs write it, to plain Markdown."""

import re
from collections.abc import Iterator
from datetime import datetime

from connectors.drive.document import Document
from connectors.files.timestamps import AmbiguousDateError, parse_timestamps
from nightwiki.config.settings import Settings

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(\w[\w -]*:.*\n(?:\w[\w -]*+:.*\n|[ \t#-].*\n|\n)*?)---[ \t]*(?:\n|\Z)")
_FENCE = re.compile(r"\s*(`{3,}(?!.*`)|~{3,}(?!.*~))")
_IMAGE_DEFINITION = re.compile(r"\[[^\]]{1,200}\]:\s*<?data:")
_EMBEDDED_IMAGE = re.compile(r"!\[[^\]]{0,500}\](?:\(<?data:[^()]*\)|\[image\d+\])|<img\b[^<>]*\bdata:[^<>]*>")
_DATA_URI = re.compile(r"data:[\w/+.-]{1,80};base64,[\w+/=]+")
_HEADING = re.compile(r"(#{1,6})(?:[ \t]+(.*))?")
_HEADING_ANCHOR = re.compile(r" ?\{#[^{}]*\}$")
_HEADING_IN_LIST = re.compile(r"^(\s*(?:[-*+]|\d+\.) )#{1,6} ")
_CODE_OR_ESCAPE = re.compile(r"(`[^`]+`)|\\([!#&()*+\-.<=>\[\]_~{}\\`])")
_EMPTY_ITEM = re.compile(r"\s*[*+]")


def from_markdown(text: str, settings: Settings) -> Document:
    fields: dict[str, str] = {}
    if front := _FRONT_MATTER.match(text[:20_000]):
        fields, text = _front_matter(front[1]), text[front.end() :]

    def take(*names: str) -> str | None:
        keys = {key.lower(): key for key in fields}
        return next((fields.pop(keys[name]) for name in names if name in keys), None)

    text = tidy(text)
    created = _moment(take("created", "date"), settings)
    return Document(
        text,
        title=take("title") or sole_heading(text),
        author=take("author", "authors"),
        modified=_moment(take("updated", "modified", "last_modified", "lastmod"), settings),
        created=created,
        url=web_address(take("url", "canonical_url")),
        fields=fields,
    )


def tidy(markdown: str) -> str:
    """Without embedded images, escapes and heading anchors, so that a quote reads as it did on the page."""
    lines = (line if code else _tidy_line(line) for line, code in _lines(markdown))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip("\n")


def sole_heading(markdown: str) -> str | None:
    """The heading that opens the text, when no other has its rank."""
    tops = [line for line, code in _lines(markdown) if not code and line.startswith("# ")]
    return tops[0][2:].strip() if len(tops) == 1 and markdown.startswith(tops[0]) else None


def web_address(text: str | None) -> str | None:
    return text if text and re.fullmatch(r"https?://\S+", text) else None


def _lines(markdown: str) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it is in a code block."""
    fence = ""
    for line in markdown.split("\n"):
        marker = match[1] if (match := _FENCE.match(line)) else ""
        yield line, bool(fence or marker)
        if not fence:
            fence = marker
        elif marker.startswith(fence):
            fence = ""


def _tidy_line(line: str) -> str:
    if _IMAGE_DEFINITION.match(line):
        return ""
    line = _DATA_URI.sub("", _EMBEDDED_IMAGE.sub("", line)).replace("\xa0", " ").replace("\v", " ").rstrip()
    if heading := _HEADING.fullmatch(line):
        title = _HEADING_ANCHOR.sub("", heading[2] or "").strip()
        if title.startswith("**") and title.endswith("**") and title.count("**") == 2:
            title = title[2:-2].strip()
        line = f"{heading[1]} {title}" if title else ""
    line = _HEADING_IN_LIST.sub(r"\1", line)
    return "" if _EMPTY_ITEM.fullmatch(line) else _CODE_OR_ESCAPE.sub(_unescaped, line)


def _unescaped(match: re.Match[str]) -> str:
    # These would start a heading or a code span.
    needed = match[2] == "`" or (match[2] == "#" and match.start() == 0)
    return match[0] if match[1] or needed else match[2]


def _front_matter(block: str) -> dict[str, str]:
    values: dict[str, list[str]] = {}
    current: list[str] = []
    for line in block.splitlines():
        if entry := re.match(r"(\w[\w -]*):(.*)", line):
            current, line = values.setdefault(entry[1].strip(), []), entry[2]
        if (value := line.strip().removeprefix("- ").strip("\"'[]|>")) and not line.startswith("#"):
            current.append(value)
    return {name: ", ".join(items) for name, items in values.items() if items}


def _moment(text: str | None, settings: Settings) -> datetime | None:
    try:
        return parse_timestamps([text or ""], settings)[0]
    except AmbiguousDateError:
        return None
