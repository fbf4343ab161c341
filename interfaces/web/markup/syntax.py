"""What the wiki writes beyond CommonMark: comments that hold ids, and `[[wikilinks]]`."""

import re

from markdown_it.rules_inline import StateInline

from interfaces.web.addresses import page_url

_COMMENT = re.compile(r"<!--(.{0,2000}?)-->", re.DOTALL)
_WIKILINK = re.compile(r"\[\[([^\[\]|#\n]{1,500})(#[^\[\]|\n]{0,200})?(?:\|([^\[\]\n]{1,500}))?\]\]")


def comment(state: StateInline, silent: bool) -> bool:
    if not (found := _COMMENT.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("comment", "", 0).content = found[1].strip()
    state.pos = found.end()
    return True


def wikilink(state: StateInline, silent: bool) -> bool:
    if state.linkLevel or not (found := _WIKILINK.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        path = found[1].strip().lstrip("/").removesuffix(".md")
        state.push("link_open", "a", 1).attrs["href"] = page_url(f"{path}.md") + (found[2] or "")
        state.push("text", "", 0).content = found[3] or path
        state.push("link_close", "a", -1)
    state.pos = found.end()
    return True
