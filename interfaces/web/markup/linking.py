"""Makes a parsed page lead somewhere: statements and ids to their evidence, footnotes to their context."""

import re
from urllib.parse import unquote

from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from markdown_it.utils import EnvType

from interfaces.web.addresses import entry_url, record_url
from nightwiki.ledger.registry import is_id

_LEADING_ID = re.compile(r"([FC][1-9]\d{0,8}) · ")


def link_page(state: StateCore) -> None:
    anchors: set[str] = set()
    about = None  # the fact or conflict that the last heading named
    for place, token in enumerate(state.tokens):
        opening, children = state.tokens[place - 1], token.children
        if token.type in ("th_open", "td_open"):
            token.attrs.clear()  # the style that aligns it, which the content policy forbids
        if token.type != "inline" or not children:
            continue
        said = children[-1].content if children[-1].type == "comment" else ""
        if opening.type == "heading_open":
            token.children = _heading(opening, children, anchors, state.env)
            about = found[1] if (found := _LEADING_ID.match(token.content)) else None
        elif is_id(said):
            token.children = _statement(said, children, anchors)
        elif "|" in said and token.content.startswith("“"):
            quote = _plain(children).partition("” — ")[0].removeprefix("“")
            token.children = [*children, _text("· "), *_link(record_url(unquote(said), quote), [_text("in context")])]
        elif about and any(child.type == "footnote_ref" for child in children):
            token.children = _statement(about, children, anchors)
        elif len(children) == 1 and children[0].type == "comment":
            opening.hidden = state.tokens[place + 1].hidden = True
        else:
            token.children = _bold_ids(children)


def _heading(opening: Token, children: list[Token], anchors: set[str], env: EnvType) -> list[Token]:
    """It has the anchor that GitHub would give it, and one that begins with an id has that id too."""
    words = _plain(children)
    if opening.tag == "h1":
        env.setdefault("title", words)
    slug = name = re.sub(r"[^\w\- ]", "", words.lower()).replace(" ", "-")
    if name in anchors:
        name = next(f"{slug}-{n}" for n in range(1, len(anchors) + 1) if f"{slug}-{n}" not in anchors)
    anchors.add(name)
    opening.attrs["id"] = name
    found = _LEADING_ID.match(words)
    return _entry_link(found[1], children, anchors) if found else children


def _statement(name: str, children: list[Token], anchors: set[str]) -> list[Token]:
    """The statement is what stands before the first footnote. What follows it is set more quietly."""
    end = next((n for n, child in enumerate(children) if child.type == "footnote_ref" and not child.level), None)
    if end is None:
        return _entry_link(name, children, anchors)
    aside = Token("span_open", "span", 1, attrs={"class": "aside"})
    return [*_entry_link(name, children[:end], anchors), aside, *children[end:], Token("span_close", "span", -1)]


def _bold_ids(children: list[Token]) -> list[Token]:
    """A digest's line begins with its id in bold."""
    linked: list[Token] = []
    for place, child in enumerate(children):
        bold = child.level == 1 and children[place - 1].type == "strong_open"
        linked += _link(entry_url(child.content), [child]) if bold and is_id(child.content) else [child]
    return linked


def _entry_link(name: str, children: list[Token], anchors: set[str]) -> list[Token]:
    link = _link(entry_url(name), [child for child in children if child.tag != "a"])
    link[0].attrs |= {"class": "statement"} | ({} if name in anchors else {"id": name})
    anchors.add(name)
    return link


def _link(address: str, children: list[Token]) -> list[Token]:
    return [Token("link_open", "a", 1, attrs={"href": address}), *children, Token("link_close", "a", -1)]


def _text(words: str) -> Token:
    return Token("text", "", 0, content=words)


def _plain(children: list[Token]) -> str:
    return "".join(child.content for child in children if child.type in ("text", "code_inline"))
