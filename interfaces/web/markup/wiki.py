"""A page of the wiki as HTML. People write in it too, so raw HTML stays text and an image becomes a link."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markupsafe import Markup, escape
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from interfaces.web.markup.linking import link_page
from interfaces.web.markup.syntax import comment, wikilink

LONGEST = 400_000
"""Characters. A longer page is shown as it was typed."""
_LINKABLE = re.compile(r"https?:|mailto:|[^:]*(?:[/?#]|$)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Rendered:
    title: str | None
    html: Markup


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:  # noqa: N802
        return bool(_LINKABLE.match(url))


class _Renderer(RendererHTML):
    def comment(self, *_: Any) -> str:
        return ""

    def image(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        return f'<a href="{escape(tokens[idx].attrs["src"])}">Image: {escape(tokens[idx].content)}</a>'


_parser = _Parser("commonmark", {"html": False}, renderer_cls=_Renderer).enable(["table", "strikethrough"])
_parser.use(front_matter_plugin).use(footnote_plugin, inline=False)
_parser.inline.ruler.before("autolink", "comment", comment)
_parser.inline.ruler.before("link", "wikilink", wikilink)
_parser.core.ruler.after("text_join", "link_page", link_page)
_parser.add_render_rule("footnote_block_open", lambda *_: '<section class="footnotes"><h2>Sources</h2><ol>')
_parser.add_render_rule("footnote_caption", lambda _, tokens, idx, *rest: str(tokens[idx].meta["id"] + 1))


@lru_cache(maxsize=64)
def page_html(markdown: str) -> Rendered:
    if len(markdown) > LONGEST:
        return Rendered(None, Markup("<pre>{}</pre>").format(markdown))
    found: dict[str, Any] = {}
    html = _parser.render(markdown, found)
    return Rendered(found.get("title"), Markup(html))
