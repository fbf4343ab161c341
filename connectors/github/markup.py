"""GitHub's Markdown: what its readers see of it, and the links to its headings."""

import re
from collections import Counter
from itertools import pairwise
from urllib.parse import quote

from markdown_it import MarkdownIt

_OPENING = re.compile(r"^[ \t>]*(`{3,}(?![^\n]*`)|~{3,})|`[^`\n]+`|<!--", re.M)
_UNANSWERED = re.compile(r"^### [^\n]+\n+_No response_[ \t]*$", re.M)


def visible(body: str | None) -> str:
    """Without a template's hidden comments and a form's unanswered questions. Code is left alone."""
    text = (body or "").replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
    shown = _UNANSWERED.sub("", _without_comments(text))
    return (shown if shown == text else re.sub(r"\n(?:[ \t]*\n){2,}", "\n\n", shown)).lstrip("\n").rstrip()


def _without_comments(text: str) -> str:
    kept: list[str] = []
    start = position = 0
    while match := _OPENING.search(text, position):
        position = match.end()
        if fence := match[1]:
            closing = re.compile(rf"\n[ \t>]*{fence[0]}{{{len(fence)},}}[ \t]*$", re.M).search(text, position)
            position = closing.end() if closing else len(text)
        elif match[0] == "<!--":
            end = text.find("-->", position - 2)
            if end < 0:
                break
            kept.append(text[start : match.start()])
            start = position = end + len("-->")
    return "".join(kept) + text[start:]


def anchors(markdown: str, url: str) -> dict[str, str]:
    """Each heading's link, as GitHub makes it. A repeated heading keeps its first."""
    tokens = MarkdownIt().parse(markdown)
    links: dict[str, str] = {}
    used: Counter[str] = Counter()
    for opening, heading in pairwise(tokens):
        if opening.type == "heading_open":
            words = "".join(part.content for part in heading.children or () if part.type in ("text", "code_inline"))
            slug = re.sub(r"[^\w\- ]", "", words.lower()).replace(" ", "-")
            links.setdefault(heading.content, f"{url}#{quote(slug)}" + (f"-{used[slug]}" if used[slug] else ""))
            used[slug] += 1
    return links
