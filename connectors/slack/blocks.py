"""Block Kit as Markdown. Buttons, menus and pictures say nothing, and are left out."""

import re
from collections.abc import Iterable
from itertools import groupby

from connectors.slack.mrkdwn import Mrkdwn, fenced, link, unescape
from connectors.slack.names import Payload
from connectors.slack.timestamps import to_moment

_MARKS = (("code", "`"), ("italic", "_"), ("bold", "**"), ("strike", "~~"))


def render_blocks(blocks: Iterable[Payload] | None, mrkdwn: Mrkdwn) -> str:
    return joined((_block(block, mrkdwn) for block in blocks or ()), "\n\n")


def joined(parts: Iterable[str], separator: str = "\n") -> str:
    return separator.join(part.strip("\n").rstrip() for part in parts if part.strip())


def _block(block: Payload, mrkdwn: Mrkdwn) -> str:
    match block.get("type"):
        case "rich_text":
            return joined((_rich(part, mrkdwn) for part in block.get("elements") or ()), "\n\n")
        case "section" | "header":
            return joined(_text(part, mrkdwn) for part in (block.get("text"), *(block.get("fields") or ())))
        case "context":
            return joined((_text(part, mrkdwn) for part in block.get("elements") or ()), " ")
        case "markdown" | "raw_text":
            return str(block.get("text") or "")
        case "table":
            return _table([[_block(cell or {}, mrkdwn) for cell in row] for row in block.get("rows") or ()])
    return ""


def _text(part: Payload | None, mrkdwn: Mrkdwn) -> str:
    if part and part.get("type") == "mrkdwn":
        return mrkdwn.render(part.get("text") or "")
    return unescape(part.get("text") or "") if part and part.get("type") == "plain_text" else ""


def _table(rows: list[list[str]]) -> str:
    if not rows:
        return ""
    lines = [[" ".join(cell.split()).replace("|", r"\|") for cell in row] for row in rows]
    lines.insert(1, ["---"] * len(rows[0]))
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _rich(part: Payload, mrkdwn: Mrkdwn) -> str:
    elements = part.get("elements") or ()
    match part.get("type"):
        case "rich_text_list":
            indent = "    " * min(int(part.get("indent") or 0), 8)
            return "\n".join(
                indent + (f"{number}. " if part.get("style") == "ordered" else "- ") + _rich(item, mrkdwn).strip()
                for number, item in enumerate(elements, int(part.get("offset") or 0) + 1)
            )
        case "rich_text_preformatted":
            return fenced("".join(leaf.get("text") or _leaf(leaf, mrkdwn) for leaf in elements))
        case "rich_text_quote":
            return re.sub("^", "> ", _line(elements, mrkdwn).strip(), flags=re.MULTILINE)
    return _line(elements, mrkdwn)


def _line(leaves: Iterable[Payload], mrkdwn: Mrkdwn) -> str:
    runs = groupby(leaves, key=lambda leaf: [mark for style, mark in _MARKS if (leaf.get("style") or {}).get(style)])
    return "".join(_marked("".join(_leaf(leaf, mrkdwn) for leaf in run), marks) for marks, run in runs)


def _marked(text: str, marks: list[str]) -> str:
    """Markdown's marks must touch the words, on every line."""
    opening, closing = "".join(reversed(marks)), "".join(marks)
    return re.sub(r"\S(?:.*\S)?", lambda match: opening + match[0] + closing, text) if marks else text


def _leaf(leaf: Payload, mrkdwn: Mrkdwn) -> str:
    match leaf.get("type"):
        case "user":
            return mrkdwn.person(leaf["user_id"])
        case "channel":
            return mrkdwn.channel(leaf["channel_id"])
        case "usergroup":
            return mrkdwn.group(leaf["usergroup_id"])
        case "broadcast":
            return f"@{leaf['range']}"
        case "emoji":
            return f":{leaf['name']}:"
        case "date":
            return str(leaf.get("fallback") or f"{to_moment(leaf['timestamp']):%Y-%m-%d %H:%M} UTC")
    if leaf.get("url"):
        return link(leaf["url"], leaf.get("text") or "")
    return str(leaf.get("text") or leaf.get("value") or "")
