from datetime import UTC, datetime, timedelta

import pytest

from nightwiki.home import Home
from tests.connectors.slack.delivery.world import PostingWorld
from tests.connectors.slack.world import TOKEN
from tests.first_hour.sitting import CTRL_C, Sitting
from tests.interfaces.calling import call
from tests.reading.remote.server import ModelServer

KEY = "key-of-the-stand-in"


@pytest.fixture
def world():
    with PostingWorld() as world:
        world.now = datetime.now(UTC) - timedelta(days=3)
        world.add_channel("C4", "kiln", is_member=False)
        world.add_channel("C5", "board", is_private=True)
        world.add_channel("C6", "partners", is_ext_shared=True)
        world.say("Kiln / fee is 2%", "C4")
        world.say("Kiln / fee is 3%", "C1", user="UBO")
        world.say("Kiln / buyer is secret", "C5")
        yield world


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "new" / "home"


@pytest.fixture
def sit(world, folder):
    return lambda **variables: Sitting("init", "--home", folder, "--slack-url", f"{world.url}/api/", **variables)


def test_from_one_token_to_a_preview(world, folder, sit):
    with ModelServer() as model, sit() as user:
        user.answer(("time zone", "Mars/Olympus"), ("time zone", ""))
        user.answer(("SLACK_BOT_TOKEN", "mistyped-token"), ("SLACK_BOT_TOKEN", TOKEN))
        user.answer(("Read which", "kiln nowhere"), ("Read which", "#kiln, pla*"), ("days", "soon"), ("days", "30"))
        user.answer(("Which one", "5"), ("address", f"{model.url}/v1"), ("Model", "stand-in"), ("OPENAI_API_KEY", KEY))
        user.answer(("Pilot", "Nobody"), ("Pilot", "ana@example.com"))
        user.wait_for("Make the home")
        assert not folder.parent.exists()
        assert world.calls("conversations.history") == world.calls("conversations.join") == []
        user.type("")
        user.wait_for("Send them to")
        assert model.requests == []
        user.type("y")
        assert user.finish() == 0, user.screen
        assert {request.headers["Authorization"] for request in model.requests} == {f"Bearer {KEY}"}
    for words in ("not a time zone", "its token is not valid", "No channel is called nowhere", "will join #kiln"):
        assert words in user.screen
    assert "Estimated cost" in user.screen.partition("Send them to")[0]
    assert "Bo Chen says 3% (#plans" in user.screen.partition("Nothing was posted")[2]
    assert world.calls("chat.postMessage") == world.calls("conversations.open") == []
    assert {asked["channel"] for asked in world.calls("conversations.history")} == {"C1", "C2", "C4"}

    settings = Home.open(folder).settings
    assert (settings.timezone, settings.digest.pilot) == ("Europe/Berlin", "ana@example.com")
    assert (settings.slack.channels, settings.slack.history_days) == (("#kiln", "#plans", "#plans-eu"), 30)
    for secret in (TOKEN, KEY):
        assert secret not in user.screen
        holders = [path.name for path in folder.rglob("*") if path.is_file() and secret.encode() in path.read_bytes()]
        assert holders == [".env"]
    assert (folder / ".env").stat().st_mode & 0o777 == 0o600
    assert call(folder, "digest", "--json").json["top"], "the preview must leave the digest due"


def test_declining_the_cost_sends_nothing_and_leaves_a_whole_home(world, folder, sit):
    with ModelServer() as model, sit(ANTHROPIC_BASE_URL=model.url) as user:
        user.answer(("time zone", ""), ("SLACK_BOT_TOKEN", TOKEN), ("Read which", "1 plans"), ("days", ""))
        user.answer(("Which one", "2"), ("Model", ""), ("ANTHROPIC_API_KEY", KEY), ("Pilot", ""))
        user.answer(("Channel for", "partners"), ("Channel for", "digest"), ("Make the home", ""), ("Send them to", ""))
        assert user.finish() == 0, user.screen
        assert model.requests == []
    for words in ("Estimated cost: $", "all who read the wiki or the digest: #board", "nightwiki run"):
        assert words in user.screen
    settings = Home.open(folder).settings
    assert (settings.slack.private_channels, settings.digest.channel) == (("#board",), "#digest")


def test_ctrl_c_at_a_question_makes_nothing(folder, sit):
    with sit() as user:
        user.answer(("time zone", ""), ("SLACK_BOT_TOKEN", TOKEN), ("Read which", CTRL_C))
        assert user.finish() == 130
    assert user.screen.endswith("Nothing was made.\n")
    assert not folder.parent.exists()


def test_slack_can_be_skipped_and_an_existing_env_is_kept(world, folder, sit):
    folder.mkdir(parents=True)
    (folder / ".env").write_text("MINE=1\n")
    with sit() as user:
        user.answer(("time zone", "UTC"), ("Which one", ""))
        assert user.finish() == 0, user.screen
    assert (folder / ".env").read_text() == "MINE=1\n"
    assert Home.open(folder).settings.slack is None
    assert world.requests == []
    with Sitting("init", "--home", folder) as again:
        assert again.finish() == 0
    assert "already a home" in again.screen
