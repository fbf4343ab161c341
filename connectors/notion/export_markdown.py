"""One exported page: its title, the properties under it, and a body whose links work outside the export."""

import re
from collections.abc import Mapping

from connectors.notion.convert import page_url, steady_link

_PROPERTY = re.compile(r"(?![-*>#|!\[`<\s]|\d+\. )([^:\n]{1,80}): (.*)")
_STAMP = re.compile(r"(created|last edited)( time| by)?", re.IGNORECASE)
_CODE = re.compile(r"(^[ \t>]*```.*?(?:^[ \t>]*```|\Z)|`[^`\n]+`)", re.MULTILINE | re.DOTALL)
# A title that was cut short can leave a bracket open, so the id marks the end of such a link.
_TO_PAGE = re.compile(r"\]\((?!\w+://)(?:(?!\]\()\S){0,2000}?([0-9a-f]{32})(?:_all)?\.(?:md|csv)(?:#\S*?)?\)")
_LINK = re.compile(r"(!?)\[((?:[^\[\]\n]|\[[^\[\]\n]*\]){0,1000})\]\(((?:[^()\s]|\([^()\s]*\)){0,4000})\)")
_CALLOUT = re.compile(r"^[ \t>]*</?aside>[ \t]*\n?|<img src=[^<>\n]*/> ?", re.MULTILINE)
_FILE_NAME = re.compile(r"\S+\.\w{2,5}|Untitled")


def split_title(text: str) -> tuple[str | None, str]:
    first, _, rest = text.lstrip().partition("\n")
    return (first[2:].strip(), rest.lstrip("\n")) if first.startswith("# ") else (None, text)


def split_properties(text: str, cells: Mapping[str, str]) -> tuple[dict[str, str], str]:
    """`cells` is the page's row in the CSV, as far as it is known. It shows where a value with empty lines ends."""
    columns = {name.casefold(): value for name, value in cells.items()}
    properties: dict[str, str] = {}
    name, rest, continued = "", text, False
    while (line := rest.partition("\n")[0]).strip():
        if found := _PROPERTY.fullmatch(line):
            name, cell = found[1], columns.get(found[1].casefold(), "")
            if "\n" in cell and rest.startswith(f"{name}: {cell}"):
                line = f"{name}: {cell}"
            properties[name] = line[len(name) + 2 :].strip()
        elif name:
            properties[name] += "\n" + line
            continued = True
        else:
            break
        rest = rest[len(line) + 1 :]
    # Paragraphs have empty lines between them, so a run of such lines is properties even with no CSV to say so.
    certain = any(name.casefold() in columns or _STAMP.fullmatch(name) for name in properties)
    return (properties, rest) if certain or (len(properties) > 1 and not continued) else ({}, text)


def portable(body: str) -> str:
    parts = _CODE.split(body)
    parts[::2] = [_portable_prose(part) for part in parts[::2]]
    return "".join(parts)


def _portable_prose(text: str) -> str:
    text = _TO_PAGE.sub(lambda link: f"]({page_url(link[1])})", _CALLOUT.sub("", text))
    return re.sub(r"\n{3,}", "\n\n", _LINK.sub(_link, text))


def _link(link: re.Match[str]) -> str:
    is_image, label, target = link.groups()
    if is_image:
        return "" if _FILE_NAME.fullmatch(label) or label == target else label
    if re.match(r"[a-zA-Z][\w+.-]*:|/", target):
        return f"[{label}]({steady_link(target)})"
    return label.rpartition("/")[2] if label == target else label
