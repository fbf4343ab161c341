import json
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from connectors.slack.convert import Channel, to_record
from connectors.slack.names import Names, Person, to_person
from connectors.slack.timestamps import to_moment, to_ts
from nightwiki.model.record import Record

PEOPLE = {"U1": Person("Ana Silva", "ana@example.com"), "W2": Person("Bo Chen"), "U9": Person("Builds", bot=True)}
NAMES = Names(PEOPLE.get, {"C1": "plans"}.get, {"S1": "ops"}.get)
CHANNEL = Channel("C1", "#plans", "https://acme.slack.com")


def convert(**message):
    return to_record({"ts": "1772442000.000100", "user": "U1", **message}, CHANNEL, NAMES)


def section(*leaves, kind="section"):
    leaves = [{"type": "text", "text": leaf} if isinstance(leaf, str) else leaf for leaf in leaves]
    return {"type": f"rich_text_{kind}", "elements": leaves}


def test_an_edited_reply_with_reactions():
    reactions = [{"name": "+1::skin-tone-3", "users": ["W2"]}, {"name": "+1", "users": ["U1", "U7"]}]
    record = convert(text="ok", thread_ts="1772441000.000200", edited={"ts": "1772442060.000000"}, reactions=reactions)
    assert record == Record(
        source="slack",
        id="C1:1772442000.000100",
        kind="message",
        at=datetime(2026, 3, 2, 9, 1, tzinfo=UTC),
        created=datetime(2026, 3, 2, 9, 0, 0, 100, tzinfo=UTC),
        author="Ana Silva",
        author_email="ana@example.com",
        container="#plans",
        parent="C1:1772441000.000200",
        url="https://acme.slack.com/archives/C1/p1772442000000100?thread_ts=1772441000.000200&cid=C1",
        text="ok",
        reactions={"+1": ("Ana Silva", "Bo Chen", "User U7")},
    )


@pytest.mark.parametrize(
    ("mrkdwn", "markdown"),
    [
        ("<@U1> <@W2|bo> <@U7|old.name> <@U8>", "@Ana Silva @Bo Chen @old.name @User U8"),
        ("<#C1|> <#C5|other> <!subteam^S1> <!subteam^S2|@eng> <!here>", "#plans #other @ops @eng @here"),
        ("by <!date^1772442000^{date_short} at {time}|2 March>", "by 2 March"),
        ("*bold* _slanted_ ~3 May~ 2*3*4 ~5 or ~6", "**bold** _slanted_ ~~3 May~~ 2*3*4 ~5 or ~6"),
        ("<https://a.example/x?a=1&amp;b=(2)|the [plan]>", r"[the \[plan\]](https://a.example/x?a=1&b=%282%29)"),
        ("<https://a.example/~x~/*y*> <http://run.py|run.py>", "https://a.example/~x~/*y* run.py"),
        ("<mailto:a@b.example|a@b.example> <javascript:alert(1)|here>", "a@b.example here"),
        ("&lt;@U1&gt; &amp;lt; a &amp; b", "<@U1> &lt; a & b"),
        (
            "run `*x*` then ```a &lt; *b* <http://c.example>``` ok",
            "run `*x*` then \n```\na < *b* http://c.example\n```\n ok",
        ),
        ("&gt; asked\nanswered\n• one\n    ◦ two", "> asked\n\nanswered\n- one\n    - two"),
        ("<https://files.slack.com/a.png?t=xoxe-12-ab>", "https://files.slack.com/a.png"),
    ],
)
def test_mrkdwn(mrkdwn, markdown):
    assert convert(text=mrkdwn).text == markdown


def test_rich_text_is_rendered_instead_of_the_text():
    parts = [
        section(
            {"type": "user", "user_id": "W2"},
            {"type": "text", "text": " 3 May ", "style": {"strike": True, "bold": True}},
            {"type": "usergroup", "usergroup_id": "S7"},
            " a &amp; b ",
            {"type": "emoji", "name": "tada"},
            {"type": "date", "timestamp": 1772442000},
        ),
        section(section("one"), section({"type": "channel", "channel_id": "C1"}), kind="list") | {"style": "ordered"},
        section("said\ntwice", kind="quote"),
        section("x = ```", kind="preformatted"),
    ]
    assert convert(text="<!subteam^S7|@design> again", blocks=[{"type": "rich_text", "elements": parts}]).text == (
        "@Bo Chen ~~**3 May**~~ @design a &amp; b :tada:2026-03-02 09:00 UTC\n\n"
        "1. one\n2. #plans\n\n> said\n> twice\n\n````\nx = ```\n````"
    )


# https://github.com/slackapi/slack-skills-plugin/issues/24
def test_a_webhook_post_with_content_only_in_attachments():
    blocks = [
        {"type": "header", "text": {"type": "plain_text", "text": "Details"}},
        {"type": "section", "fields": [{"type": "mrkdwn", "text": "*Owner* <@U1>"}]},
        {"type": "context", "elements": [{"type": "image", "alt_text": "x"}, {"type": "mrkdwn", "text": "staging"}]},
        {"type": "actions", "elements": [{"type": "button", "text": {"type": "plain_text", "text": "Open"}}]},
        {"type": "table", "rows": [[{"type": "raw_text", "text": "a|b"}], [{"type": "raw_text", "text": "1"}]]},
    ]
    full = {"pretext": "Done", "title": "Build 7", "title_link": "https://ci.example/7", "text": "green"}
    full |= {"fields": [{"title": "Failures", "value": 0}], "fallback": "unused"}
    attachments = [full, {"blocks": blocks}, {"fallback": "only this"}]
    record = convert(user=None, subtype="bot_message", bot_id="B1", username="CI", attachments=attachments)
    assert (record.author, record.bot) == ("CI", True)
    assert record.text == (
        "Done\n[Build 7](https://ci.example/7)\ngreen\nFailures: 0\n\n"
        "Details\n\n**Owner** @Ana Silva\n\nstaging\n\n| a\\|b |\n| --- |\n| 1 |\n\nonly this"
    )


def test_previews_and_forwards_lend_no_words():
    forward = {"is_share": True, "is_msg_unfurl": True, "from_url": "https://acme.slack.com/archives/C9/p1"}
    attachments = [forward | {"text": "from a private channel"}, {"from_url": "https://a.example", "text": "blurb"}]
    assert (
        convert(text="see", attachments=attachments).text == "see\n\nForwarded: https://acme.slack.com/archives/C9/p1"
    )


# https://github.com/zulip/zulip/issues/12011
def test_a_hidden_file_keeps_its_message():
    shown = {
        "title": "Plan",
        "permalink": "https://acme.slack.com/files/F1",
        "url_private": "https://x.example?t=xoxe-1",
    }
    files = [{"id": "F0", "mode": "hidden_by_limit"}, shown]
    assert convert(text="here", files=files).text == "here\n\nFile: [Plan](https://acme.slack.com/files/F1)"


# https://github.com/hfaran/slack-export-viewer/pull/70
@pytest.mark.parametrize(
    ("message", "author", "bot"),
    [
        ({"user": "U7"}, "User U7", False),
        ({"user": "U7", "user_profile": {"real_name": "Guest Gil"}}, "Guest Gil", False),
        ({"user": "U9", "bot_id": "B1"}, "Builds", True),
        ({"user": "U7", "bot_id": "B1", "bot_profile": {"name": "Pager"}}, "Pager", True),
        ({"user": "U1", "bot_id": "B1"}, "Ana Silva", False),
        ({"user": None, "subtype": "file_comment", "comment": {"user": "W2"}}, "Bo Chen", False),
    ],
)
def test_authors(message, author, bot):
    record = convert(**message)
    assert (record.author, record.bot) == (author, bot)


# https://github.com/slackapi/python-slack-sdk/issues/906
@given(st.datetimes(datetime(2002, 1, 1), datetime(2200, 1, 1), timezones=st.just(UTC)))  # noqa: DTZ001
def test_a_timestamp_has_exactly_six_decimals(moment):
    assert len(to_ts(moment).partition(".")[2]) == 6
    assert to_moment(to_ts(moment)) == moment


@given(st.lists(st.sampled_from(["<", ">", "|", "`", "```", "*", "~", "@U1", "http://a", "\0", "0", "\n", "&lt;"])))
def test_any_markup_converts_and_keeps_the_words_around_it(pieces):
    text = convert(text=f"first {''.join(pieces)} last").text
    assert text.startswith("first") and text.endswith("last") and "\0" not in text


def test_every_field_that_the_java_sdk_knows_is_tolerated(shared):
    folder = shared / "samples/api/slack-java-sdk"
    times = dict.fromkeys(("ts", "thread_ts"), "1772442000.000100") | {"edited": None}
    messages = json.loads((folder / "conversations.history.json").read_text())["messages"]
    assert {to_record(message | times, CHANNEL, NAMES).id for message in messages} == {"C1:1772442000.000100"}
    user = json.loads((folder / "users.list.json").read_text())["members"][0]
    assert to_person(user).name == f"User {user['id']}"
