"""Choosing channels, and what happens when one closes."""

import contextlib

import pytest

from connectors.source import SourceError
from nightwiki.errors import UsageError
from tests.connectors.slack.nights import held, night, reconfigured
from tests.connectors.standin import Reply


@pytest.fixture(autouse=True)
def talk(world):
    world.say("one", "C1")
    world.say("reply", "C2", thread=world.say("two", "C2"))


def add(world, channel, name, **flags):
    world.add_channel(channel, name, **flags)
    world.say(name, channel)


def test_a_pattern_joins_public_channels_only_and_none_shared_with_outsiders(world, home):
    add(world, "C3", "plans-new", is_member=False)
    add(world, "C4", "plans-secret", is_private=True)
    add(world, "C5", "plans-client", is_member=False, is_ext_shared=True)
    add(world, "C6", "plans-2019", is_member=False, is_archived=True)
    add(world, "C7", "random")
    assert night(world, home).failures == {}
    assert set(held(home)) == {"one", "two", "reply", "plans-new"}
    assert world.calls("conversations.join") == [{"channel": "C3"}]


def test_with_no_list_the_channels_are_those_that_the_app_is_in(world, make_home):
    world.channels["C2"]["is_member"] = False
    night(world, home := world.home(make_home, ""))
    assert set(held(home)) == {"one"}


def test_a_user_token_joins_nothing_and_its_owner_is_still_heard(world, home):
    world.is_bot = world.channels["C2"]["is_member"] = False
    night(world, home)
    assert set(held(home)) == {"one", "two", "reply"}
    assert world.calls("conversations.join") == []


def test_a_private_channel_must_be_named_as_one(world, make_home):
    add(world, "C3", "board", is_private=True)
    home = world.home(make_home, 'channels = ["plans", "#board"]')
    assert "private_channels" in night(world, home).failures["#board"]
    assert set(held(home)) == {"one"}
    night(world, home := reconfigured(world, home, 'channels = ["plans"]\nprivate_channels = ["#Board"]'))
    assert set(held(home)) == {"one", "board"}
    with pytest.raises(UsageError, match="no patterns"):
        world.home(make_home, 'private_channels = ["*"]')


def test_a_new_channel_gets_a_first_read_and_a_dropped_one_is_left_alone(world, make_home):
    night(world, home := world.home(make_home, 'channels = ["C1"]'), days=50)
    night(world, home := reconfigured(world, home, 'channels = ["plans-eu"]'))
    night(world, home, days=7)
    assert set(held(home)) == {"one", "two", "reply"}


def test_a_renamed_channel_is_followed(world, make_home):
    night(world, home := world.home(make_home, 'channels = ["#plans"]'))
    world.channels["C1"]["name"] = "roadmap"
    world.say("after")
    assert night(world, home).failures == {}
    assert held(home)["after"].container == "#roadmap"


@pytest.mark.parametrize("how", ["still a member", "put out", "no scope to see it"])
def test_a_channel_that_turns_private_is_erased_and_returns_if_it_opens(world, make_home, how):
    night(world, home := world.home(make_home, 'channels = ["#plans", "#plans-eu"]'))
    world.channels["C2"] |= {"is_private": True, "is_member": how != "put out"}
    world.scopes -= {"groups:read"} if how == "no scope to see it" else set()
    assert night(world, home).erased == 2
    assert set(held(home)) == {"one"}
    world.channels["C2"]["is_private"] = False
    night(world, home, days=40)
    assert set(held(home)) == {"one", "two", "reply"}


def test_the_only_channel_is_erased_even_though_the_source_then_fails(world, make_home):
    night(world, home := world.home(make_home, 'channels = ["#plans"]'))
    world.channels["C1"]["is_private"] = True
    with pytest.raises(SourceError, match="no public channel #plans"):
        night(world, home)
    assert held(home) == {}


@pytest.mark.parametrize("loss", ["put out", "archived", "empty listing", "other workspace", "scope", "outage"])
def test_lost_access_removes_nothing(world, make_home, loss):
    add(world, "C3", "board", is_private=True)
    home = world.home(make_home, 'channels = ["plans*"]\nprivate_channels = ["board"]\njoin = false')
    night(world, home)
    if loss in ("put out", "archived"):
        for channel in world.channels.values():
            channel |= {"is_member": False, "is_archived": loss == "archived"}
    elif loss == "scope":
        world.scopes.remove("channels:history")
    elif loss == "outage":
        world.fault = lambda request: Reply(b"", 503) if "channel" in request.data else None
    else:
        world.channels.clear()
    if loss == "other workspace":
        world.team = "TOTHER"
        world.add_channel("C9", "plans")
    with contextlib.suppress(SourceError):
        assert night(world, home, days=7).failures
    assert set(held(home)) == {"one", "two", "reply", "board"}


def test_many_channels_vanishing_at_once_are_reported_and_not_erased(world, home):
    for number in range(3, 7):
        add(world, f"C{number}", f"plans-{number}")
    night(world, home)
    world.channels = {"C1": world.channels["C1"]}
    report = night(world, home)
    assert report.erased == 0
    assert report.failures["hidden channels"].startswith("5 channels are no longer visible")


def test_one_failing_channel_does_not_stop_the_others_and_is_caught_up(world, home):
    world.fault = lambda request: Reply(b"", 500) if request.data.get("channel") == "C1" else None
    assert list(night(world, home, days=80).failures) == ["#plans"]
    assert set(held(home)) == {"two", "reply"}
    world.fault = lambda request: None
    night(world, home, days=20)
    assert "one" in held(home)
