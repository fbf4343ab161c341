import pytest

from assets.delivering import deliver
from nightwiki.digest.due import due_digest
from nightwiki.errors import NightwikiError
from tests.connectors.slack.delivery.world import text_of
from tests.connectors.standin import NO_WAITING
from tests.digest.mornings import begin

LOOM = '[[projects]]\nname = "Loom"\nchannel = "#plans"'


def send(home):
    return deliver(home, retry=NO_WAITING)


def test_a_project_with_a_channel_gets_its_own_lines(world, with_news):
    send(with_news('channel = "#digest"', LOOM))
    (own,) = world.posts("C1")
    assert own["text"] == "Wed 4 Mar: 1 change"
    assert "silk" in text_of(own)
    assert "silk" not in "".join(map(text_of, world.posts()))


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        ({"is_ext_shared": True}, "shared with another organisation"),
        ({"is_pending_ext_shared": True}, "shared with another organisation"),
        ({"is_member": False}, "/invite @nightwiki"),
        ({"is_archived": True}, "is archived"),
        ({"name": "renamed"}, "sees no channel #digest"),
    ],
)
def test_a_channel_that_cannot_be_used_gets_nothing(world, with_news, flags, reason):
    home = with_news()
    world.channels["C3"] |= flags
    with pytest.raises(NightwikiError, match=reason):
        send(home)
    assert not world.calls("chat.postMessage")
    assert due_digest(home).top


def test_a_shared_channel_can_be_allowed_by_name(world, with_news):
    world.channels["C3"]["is_ext_shared"] = world.channels["C1"]["is_ext_shared"] = True
    (fault,) = send(with_news('channel = "#digest"\nshared_channels = ["digest"]', LOOM)).faults
    assert fault.startswith("The part for Loom goes to #digest instead")
    assert not world.posts("C1")
    assert "silk" in text_of(world.posts()[0])


def test_a_channel_that_refuses_posts_does_not_stop_the_others(world, with_news):
    world.read_only.add("C1")
    home = with_news('channel = "#digest"', LOOM)
    assert "restricted_action" in send(home).faults[0]
    assert (len(world.posts()), send(home).messages) == (3, 0)


def test_the_pilot_gets_everything_and_no_channel_does(world, with_news):
    send(with_news('channel = "#digest"\npilot = "Ana@example.com"', LOOM))
    assert {call["channel"] for call in world.calls("chat.postMessage")} == {"DUANA"}
    assert "silk" in text_of(world.posts("DUANA")[0])


def test_a_pilot_must_be_exactly_one_person(world, with_news):
    world.users["UTWO"] = {"id": "UTWO", "profile": {"real_name": "Bo Chen"}}
    with pytest.raises(NightwikiError, match="not exactly one person"):
        send(with_news('channel = "#digest"\npilot = "Bo Chen"'))
    assert not world.calls("chat.postMessage")


@pytest.mark.parametrize(("setting", "editor"), [("", "Sam Ito"), ("mention = true", "<@USAM>")])
def test_the_last_editor_is_mentioned_only_if_configured(world, with_news, setting, editor):
    send(with_news(f'channel = "#digest"\n{setting}'))
    assert f"(last edited by {editor})" in text_of(world.posts()[0])


@pytest.mark.parametrize(("setting", "posted"), [("", []), ("when_quiet = true", ["Tue 3 Mar: nothing new"])])
def test_a_quiet_night_posts_nothing_by_default(world, make_home, setting, posted):
    send(begin(world.configured(make_home, f'channel = "#digest"\n{setting}')))
    assert [post["text"] for post in world.posts()] == posted
