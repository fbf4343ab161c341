import pytest

from interfaces.cli import examining

LOOM = '[[projects]]\nname = "Loom"\nchannel = "#absent"'


@pytest.fixture
def examined(world, make_home):
    def examine(digest, more=""):
        home = world.configured(make_home, digest, f'{more}\n[embeddings]\nfolder = "absent"')
        found = [(part, f.ok, f.what) for part, f in examining.examine(home) if part in ("digest", "alerts")]
        assert not world.calls("chat.postMessage")
        return found

    return examine


@pytest.mark.parametrize(
    ("digest", "ok", "words"),
    [
        ('channel = "#digest"', True, "goes to #digest"),
        ('channel = "#absent"', False, "sees no channel #absent"),
        ('channel = "#absent"\npilot = "Sam Ito"', True, "goes to Sam Ito"),
        ('pilot = "Nobody Here"', False, "not exactly one person"),
    ],
)
def test_doctor_tries_the_channel_or_the_pilot(world, examined, digest, ok, words):
    world.scopes.add("im:history")
    ((part, passed, what),) = examined(digest)
    assert (part, passed) == ("digest", ok)
    assert words in what


def test_doctor_tries_the_channels_of_projects_and_alerts(examined):
    found = examined('channel = "#digest"', f'{LOOM}\n[alerts]\nchannel = "#gone"')
    assert [(part, ok) for part, ok, _ in found] == [("digest", False), ("digest", True), ("alerts", False)]


def test_doctor_names_a_token_that_cannot_post(world, examined):
    world.scopes.remove("chat:write")
    assert examined('channel = "#digest"') == [("digest", False, "its token lacks the scope chat:write")]


def test_doctor_says_nothing_of_a_digest_that_stays_in_the_wiki(examined):
    assert examined("") == []
