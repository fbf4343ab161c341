"""Quotes marked in a source's own text."""

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from interfaces.web.markup.source import excerpt_html
from interfaces.web.markup.wiki import page_html
from nightwiki.queries.context import Excerpt
from tests.scripted import record

PIECES = ["[", "]", "(", ")", "!", "<", ">", "<!--", "-->", "[[", "]]", "[^a]", "[^a]: ", "|", "\n", "\n\n", "# ", "- "]
PIECES += ["`", "```", "**", '"', " ", "F1", "F1 · ", "<img src=x>", "javascript:x", "https://a.example", "\ue000", "“"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


@pytest.mark.parametrize(
    ("text", "quote", "marked"),
    [
        ("| Plan | Price |\n|-|-|\n| Solo | €9 |", "| Solo | €9 |", ["Solo", "€9"]),
        ("- **Launch:** 3 April, or so", "- **Launch:** 3 April", ["Launch:", " 3 April"]),
        ("See [the plan](https://a.example/b) and rest", "See [the plan](https://a.example/b", ["See ", "the plan"]),
        ("```\nlimit = 5\n```\nrest", "limit = 5", ["limit = 5"]),
    ],
)
def test_the_quote_and_nothing_else_is_marked(text, quote, marked):
    span = (text.index(quote), text.index(quote) + len(quote))
    soup = BeautifulSoup(excerpt_html(Excerpt(record("m", text), text, span)), "lxml")
    assert [mark.get_text() for mark in soup.select("mark")] == marked
    assert "*" not in soup.get_text()


@given(TEXTS, st.integers(0, 60), st.integers(0, 60))
def test_no_text_becomes_anything_that_runs_or_loads(text, start, length):
    span = (min(start, len(text)), min(start + length, len(text)))
    source = BeautifulSoup(f"<div>{excerpt_html(Excerpt(record('m', ''), text, span))}</div>", "lxml")
    page = BeautifulSoup(f"<div>{page_html(text).html}</div>", "lxml")
    assert (source.select("a, img, script"), page.select("img, script, [style], [href^=javascript]")) == ([], [])
