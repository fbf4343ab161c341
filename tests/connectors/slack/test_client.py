from pathlib import Path

import pytest

from connectors.retrying import RetryPolicy, Transient
from connectors.slack.checks import needed_scopes
from connectors.slack.client import open_client
from connectors.slack.source import open_source
from connectors.source import SourceError
from nightwiki.config.slack import SlackSettings
from tests.connectors.slack.nights import held, night
from tests.connectors.slack.world import SCOPES, World
from tests.connectors.standin import DROP, NO_WAITING, Reply


def once_on_a_later_page(world, *faults):
    waiting = list(faults)
    world.fault = lambda r: waiting.pop(0) if waiting and "history" in r.path and "cursor" in r.data else None
    return waiting


def faults(home):
    return [(finding.what, finding.remedy) for finding in open_source(home, NO_WAITING).check() if not finding.ok]


@pytest.mark.parametrize(
    "fault",
    [
        DROP,
        Reply(b"<html>bad gateway</html>", 502),
        Reply(b'{"ok": tr'),
        Reply({"ok": False, "error": "fatal_error"}),
        Reply({"ok": False, "error": "invalid_cursor"}),
    ],
)
def test_a_fault_on_a_later_page_loses_nothing(world, home, fault):
    for text in "abcde":
        world.say(text)
    waiting = once_on_a_later_page(world, fault)
    assert night(world, home).failures == {}
    assert (waiting, set(held(home))) == ([], set("abcde"))


# https://github.com/slackapi/python-slack-sdk/issues/1494
def test_an_empty_page_is_not_the_end(world, home):
    empty = Reply({"ok": True, "members": [], "response_metadata": {"next_cursor": "UANA"}})
    world.fault = lambda request: None if "cursor" in request.data else empty
    assert len(list(open_client(home, NO_WAITING).items("users.list", "members"))) == 3


def test_retry_after_is_obeyed_and_the_sdk_adds_no_attempts(world, home):
    waits = []
    world.fault = lambda request: Reply({"ok": False, "error": "ratelimited"}, 429, {"retry-after": "17"})
    with pytest.raises(SourceError, match="limited our requests"):
        open_client(home, RetryPolicy(attempts=3, sleep=waits.append)).call("auth.test")
    assert (waits, len(world.requests)) == ([17, 17], 3)


# https://github.com/slackapi/slack-api-specs/issues/10
def test_a_write_is_not_sent_twice_when_the_connection_drops(world, home):
    world.fault = lambda request: DROP
    with pytest.raises(Transient):
        open_client(home, NO_WAITING).write_once("chat.postMessage", channel="C1", text="hello")
    assert world.calls("chat.postMessage") == [{"channel": "C1", "text": "hello"}]


def test_a_redirect_does_not_carry_the_token(world, home):
    with World() as elsewhere:
        world.fault = lambda request: Reply(b"", 302, {"Location": f"{elsewhere.url}/api/auth.test"})
        with pytest.raises(SourceError):
            night(world, home)
    assert [request.headers.get("Authorization") for request in elsewhere.requests] == [None]


def test_a_missing_or_mangled_token_is_named_without_being_shown(make_home):
    with pytest.raises(SourceError, match="SLACK_BOT_TOKEN is not set"):
        open_source(make_home("[slack]"))
    with pytest.raises(SourceError, match=r"^SLACK_BOT_TOKEN has a space or another character that no token has$"):
        open_source(make_home("[slack]", SLACK_BOT_TOKEN="“pasted”"))


def test_names_that_cannot_be_fetched_do_not_rewrite_records(world, home):
    world.say("ask <!subteam^SOPS>")
    night(world, home)
    world.fault = lambda request: Reply(b"", 500) if "usergroups" in request.path else None
    assert list(night(world, home).failures) == ["#plans"]
    assert set(held(home)) == {"ask @ops"}


def test_doctor_names_each_missing_scope(world, home):
    world.scopes -= {"users:read", "channels:join"}
    assert [what for what, _ in faults(home)] == [
        f"its token lacks the scope {s}" for s in ("users:read", "channels:join")
    ]


def test_doctor_names_unjoined_and_unknown_channels_and_joins_none(world, home, make_home):
    world.channels["C2"]["is_member"] = False
    assert faults(home) == []
    strict = world.home(make_home, 'channels = ["plans*", "#plnas"]\njoin = false')
    unknown, unjoined = faults(strict)
    assert unknown[0] == "there is no public channel #plnas"
    assert unjoined == ("#plans-eu: the app is not in the channel", "Type /invite @nightwiki in the channel.")
    assert world.calls("conversations.join") == []


def test_doctor_tries_a_thread_and_notices_pages_of_fifteen(world, home):
    world.page = 15
    for number in range(16):
        world.say("reply", thread=world.say(str(number)))
    world.fault = lambda r: Reply({"ok": False, "error": "not_allowed_token_type"}) if "replies" in r.path else None
    threads, throttled = faults(home)
    assert "user token" in threads[1]
    assert "15 messages a page" in throttled[0]


def test_the_manifest_has_every_scope_that_is_used():
    manifest = (Path(__file__).parents[3] / "docs/sources/slack-app-manifest.yaml").read_text()
    listed = {line.split()[1] for line in manifest.splitlines() if line.lstrip().startswith("- ")}
    assert listed >= {*SCOPES.values(), *needed_scopes(SlackSettings(channels=["a"], private_channels=["b"]), bot=True)}
