import pytest
from hypothesis import given
from hypothesis import strategies as st

from connectors.jira.adf import to_markdown

NAMES = {"5fe07a7dd3649601392ba000": "Dana Okoye"}.get


@pytest.mark.parametrize(
    ("markup", "markdown"),
    [
        ("h2. Fees\r\nIt is *2%* and _final_", "## Fees\nIt is **2%** and _final_"),
        ("# one\n## inner\n* dot\n#* mixed", "1. one\n    1. inner\n- dot\n    - mixed"),
        ("due -3 Apr- 17 Apr", "due ~~3 Apr~~ 17 Apr"),
        ("run a -f -x on 2026-04-01 - well-known, 2*3*4, C++ and C++", None),
        ("see [the spec|https://example.com/a_b-c-] or [https://example.com/x|https://example.com/x|smart-link]",
         "see [the spec](https://example.com/a_b-c-) or https://example.com/x"),
        ("[~accountid:5fe07a7dd3649601392ba000], [~accountid:5fe07a7dd3649601392ba111], [~sam]",
         "@Dana Okoye, @someone, @sam"),
        ("use {{a *b* c}}:{code:sql|title=q}\n# *x*\n{code}done", "use `a *b* c`:\n\n```sql\n# *x*\n```\n\ndone"),
        ("{noformat}```{noformat}", "````\n```\n````"),
        ("{code}never closed", "```\nnever closed\n```"),
        ("{quote}*no*\nway{quote}", "> **no**\n> way"),
        ("||Plan||Fee||\n|[Pro|https://example.com]|2%|",
         "| Plan | Fee |\n| --- | --- |\n| [Pro](https://example.com) | 2% |"),
        ("|a|b|", "|  |  |\n| --- | --- |\n| a | b |"),
        ("{panel:title=Risk|bgColor=#fff}{color:red}late{color}{panel}", "**Risk**\nlate"),
        ("Yes! Really! !shot 1.png|width=3! (/)", "Yes! Really! (attachment: shot 1.png) ✅"),
        (r"\[draft\] \\ next, C:\temp, f(x)", "[draft] \n next, C:\\temp, f(x)"),
    ],
)  # fmt: skip
def test_wiki_markup(markup, markdown):
    assert to_markdown(markup, NAMES) == (markdown or markup)


@given(st.lists(st.sampled_from([*"*-_|[]{}!#\\\n \ue000\ue0010", "{code}", "{quote}", "{{", "}}", "||", "h1. "])))
def test_no_markup_swallows_the_words_before_it(pieces):
    assert to_markdown("Kept words\n" + "".join(pieces), NAMES).startswith("Kept words")


def node(kind, *content, **attrs):
    return {
        "type": kind,
        "attrs": attrs,
        "content": [text(part) if isinstance(part, str) else part for part in content],
    }


def text(words, *marks):
    return {"type": "text", "text": words, "marks": list(marks)}


def test_adf_keeps_what_lives_in_attributes():
    document = node(
        "doc",
        node("heading", "Plan", level=2),
        node(
            "paragraph",
            node("mention", id="5fe07a7dd3649601392ba000"),
            text(" ships ", node("strong")),
            node("date", timestamp="1776384000000"),
            node("hardBreak"),
            node("status", text="AT RISK"),
            text(" spec", node("link", href="https://example.com/(a)")),
            " ",
            node("inlineCard", url="https://example.com/b"),
            node("emoji", shortName=":tada:"),
        ),
        node("bulletList", node("listItem", node("paragraph", "a"), node("orderedList", node("listItem", "b")))),
        node("taskList", node("taskItem", "sign", state="DONE")),
        node("decisionList", node("decisionItem", "Use euros")),
        node("table", node("tableRow", node("tableHeader", "Fee")), node("tableRow", node("tableCell", "1|2"))),
        node("codeBlock", "x = 1", language="python"),
        node("somethingNew", node("paragraph", "still here")),
    )
    assert to_markdown(document, NAMES).split("\n\n") == [
        "## Plan",
        "@Dana Okoye **ships** 2026-04-17\nAT RISK [spec](https://example.com/%28a%29) https://example.com/b:tada:",
        "- a\n    1. b",
        "- [x] sign",
        "- Decision: Use euros",
        "| Fee |\n| --- |\n| 1\\|2 |",
        "```python\nx = 1\n```",
        "still here",
    ]
