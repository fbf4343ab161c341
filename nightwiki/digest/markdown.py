"""A digest as Markdown."""

import re

from nightwiki.digest.layout import all_rows
from nightwiki.digest.lines import Digest, Span

# Markup, and what GitHub or Obsidian would make a link, a mention, a tag or a formula of.
_ACTIVE = re.compile(r"[\\`*_\[\]<>~|$@#]|&(?=#?\w+;)|:(?=//)|(?<=www)\.|(?<=[=%])[=%]")
_OPENS_A_BLOCK = re.compile(r"^(\d*)([-+.)])")


def to_markdown(digest: Digest) -> str:
    blocks: list[str] = []
    previous, titles = "", 0
    for row in all_rows(digest):
        text = _OPENS_A_BLOCK.sub(r"\1\\\2", "".join(map(_span, row.text)))
        titles += row.kind == "title"
        level = "#" * min(titles, 2)
        mark = {"title": f"{level} ", "heading": f"{level}# ", "item": "- ", "remark": ""}[row.kind]
        if row.kind == previous == "item":
            blocks[-1] += f"\n{mark}{text}"
        else:
            blocks.append(mark + text)
        previous = row.kind
    return "\n\n".join(blocks) + "\n"


def _span(span: Span) -> str:
    text = _ACTIVE.sub(r"\\\g<0>", span.text)
    if span.url:
        return f"[{text}]({span.url})"
    return f"**{text}**" if span.strong else text
