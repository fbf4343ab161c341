"""A source's own text with its quote marked. Lists, tables and emphasis keep their shape; nothing links or loads."""

import re
from collections.abc import Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markupsafe import Markup, escape

from nightwiki.queries.context import Excerpt

# Characters for private use carry the quote's ends through the parser.
_START, _END = "\ue000", "\ue001"
_ENDS = re.compile(f"([{_START}{_END}])")
_NESTED = re.compile(r"(?:#.*\n|\n)*([ \t]+)\S")
_WORDS = re.compile(r"(?:[-+*>|#_`\[\s]|\d+[.)] )*(.*?)[*_`|\s]*", re.DOTALL)


class _Renderer(RendererHTML):
    def text(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        html = ""
        for piece in _ENDS.split(tokens[idx].content):
            if piece in (_START, _END):
                env["marking"] = piece == _START
            elif piece:
                html += f"<mark>{escape(piece)}</mark>" if env.get("marking") else str(escape(piece))
        return html

    def code_inline(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        return f"<code>{self.text(tokens, idx, options, env)}</code>"

    def fence(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        return f"<pre>{self.text(tokens, idx, options, env)}</pre>"

    def link_open(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        env["address"] = f"{tokens[idx].attrs['href']}{tokens[idx].attrs.get('title', '')}"
        return ""

    def link_close(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        if ends := _ENDS.findall(env["address"]):  # the quote begins or ends in the address, which is not shown
            env["marking"] = ends[-1] == _START
        return ""

    def heading_open(self, *_: Any) -> str:
        return '<p class="heading">'

    def heading_close(self, *_: Any) -> str:
        return "</p>"

    def th_open(self, *_: Any) -> str:
        return "<th>"  # without the style that aligns it, which the content policy forbids

    def td_open(self, *_: Any) -> str:
        return "<td>"


class _Parser(MarkdownIt):
    def normalizeLink(self, url: str) -> str:  # noqa: N802
        return url


_parser = _Parser("commonmark", {"html": False, "breaks": True}, renderer_cls=_Renderer)
_parser.enable(["table", "strikethrough"]).disable(["image", "reference", "code", "lheading"])


def excerpt_html(excerpt: Excerpt) -> Markup:
    text = _ENDS.sub("\ufffd", excerpt.text)
    if excerpt.quoted and (words := _WORDS.fullmatch(text, *excerpt.quoted)):
        start, end = words.span(1)  # inside the quote's own markup, which they would break
        text = f"{text[:start]}{_START}{text[start:end]}{_END}{text[end:]}"
    if nested := _NESTED.match(text):  # an excerpt can begin deep in a list
        text = re.sub(rf"(?m)^[ \t]{{1,{len(nested[1])}}}", "", text)
    return Markup(_parser.render(text))
