from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin

from nightwiki.masking import holds_secret, mask_secrets
from nightwiki.model.claim import Citation
from nightwiki.model.fact import Answer, Fact
from nightwiki.model.value import Value
from nightwiki.reconciling.subjects import subject_for
from wiki_repo.pages.atlas import Setting
from wiki_repo.pages.knowledge import knowledge_page
from wiki_repo.pages.parts import split
from wiki_repo.pages.sheet import Style
from wiki_repo.pages.text import escape, escape_quote, unescape, web_link, wording

MARKDOWN = MarkdownIt("gfm-like", {"linkify": False}).use(footnote_plugin)
PIECES = [
    *"*_`[]()<>!#&~$%=^\\|-+:;.@\"'/ \n",
    *("a", "b1", "1.", " ", " ", "é", "<b>", "<!--", "-->", "---", "&amp;", "[^1]", "[[x]]", "](", "” — ", "**", "~~"),
    *("https://a.example/", "www.a.example", "a@b.example", "@here", "javascript:", "mailto:", "`x`", "## Team notes"),
]
TEXTS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=10).map("".join).filter(str.strip)


def tokens(markdown):
    blocks = MARKDOWN.parse(markdown)
    return [*blocks, *(child for block in blocks for child in block.children or ())]


@given(TEXTS, TEXTS)
@settings(max_examples=200)
def test_any_text_shows_as_itself(first, second):
    line = f"- {escape(first)} · {escape(second)}[^n]"
    found = tokens(f"{line}\n\n[^n]: .")
    kinds = {token.type.removesuffix("_open").removesuffix("_close") for token in found}
    assert {kind for kind in kinds if "footnote" not in kind} <= {
        *("bullet_list", "list_item", "paragraph", "inline", "text", "code_inline", "link")
    }
    assert [token.type for token in found].count("footnote_ref") == 1
    assert all(token.attrs["href"].startswith("https://") for token in found if token.type == "link_open")
    shown = "".join(token.content for token in found if token.type in {"text", "code_inline"})
    assert wording(shown) == wording(f"{first} · {second.strip()}.")
    assert unescape(escape(first)) == wording(first)


@pytest.mark.parametrize(
    "text",
    [
        "p95 < 300 ms, and 2 * 3 > 5 (or <= 6)",
        "max_retry_count is ~5, not $20 or 15% & R&D's #launch-plan",
        "set `retry_limit` in C:\\Users, v1.2!?",
        "1.5 | 2.5 - a == b",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert escape(text) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ask @here or @acme/ops", "ask `@here` or `@acme/ops`"),
        ("see https://a.example/x_y_.", "see <https://a.example/x_y>\\_."),
        ("www.a.example or me@a.example", "`www.a.example` or `me@a.example`"),
        ("%%hidden%% ==loud== $x$", "%\\%hidden%\\% =\\=loud=\\= \\$x\\$"),
    ],
)
def test_what_only_some_renderers_act_on(text, expected):
    assert escape(text) == expected


@pytest.mark.parametrize("url", ["javascript:alert(1)", "file:///notes.txt", "../index.md", "//a.example", "", None])
def test_only_web_addresses_are_linked(url):
    assert web_link("spec", url) == "spec"


def test_a_quote_loses_bold_marks_and_no_other_asterisk():
    assert escape_quote("**Heat:** 2**10 in a/**/b") == r"Heat: 2\*\*10 in a/\*\*/b"


def test_an_address_cannot_leave_its_link():
    (link,) = [t for t in tokens(web_link("a]b", 'https://a.example/x) <b> "y" (')) if t.type == "link_open"]
    assert link.attrs == {"href": "https://a.example/x%29%20%3Cb%3E%20%22y%22%20%28"}


def test_a_masked_address_is_not_taken_for_a_secret():
    url = mask_secrets("https://a.example/?token=abcdef123456")
    assert not holds_secret(web_link("spec", url) + escape(url))


def page_of(text):
    at = datetime(2026, 3, 2, tzinfo=UTC)
    citation = Citation(text, "chat", text, f"https://a.example/{text}", text, at, text, text)
    answer = Answer(Value("text", text, text), text, (citation,), at)
    fact = Fact("F1", text, "project", text, "current", (answer,), (answer,), at.date(), at, 1)
    subject = subject_for(text, "project")
    return subject, knowledge_page(subject, [fact], [], Setting({}, {}, [subject]), Style(ZoneInfo("UTC")))


@given(TEXTS)
def test_any_text_leaves_a_page_its_shape(text):
    subject, page = page_of(text)
    _, front, body = page.split("---\n", 2)
    assert yaml.safe_load(front).keys() == {"generator", "title", "type", "updated", "checksum"}
    assert yaml.safe_load(front)["title"] == subject.name
    assert not split(page).edited and not split(page).own
    plain = page_of("plain")[1].split("---\n", 2)[2]
    assert [token.type for token in MARKDOWN.parse(body)] == [token.type for token in MARKDOWN.parse(plain)]
    assert sum(token.type == "html_inline" for token in tokens(body)) == 3
