import pytest

from nightwiki.config.parsing import parse_settings
from nightwiki.errors import UsageError
from nightwiki.home import Home


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('timzone = "UTC"', "unknown key 'timzone'. Did you mean 'timezone'?"),
        ('[slack]\nchanels = ["#a"]', "unknown key 'slack.chanels'. Did you mean 'channels'?"),
        ('[[projects]]\nname = "A"\nrepo = ["a/b"]', "unknown key 'projects.repo'. Did you mean 'repos'?"),
        ('[slack]\nchannels = "#a"', "'slack.channels' should be a list"),
        ('timezone = "Mars/Olympus"', "is not a time zone"),
        ("[jira]\nprojects = []", "'jira.url': Field required"),
        ("timezone = ", "not valid TOML"),
    ],
)
def test_a_wrong_file_says_how_to_mend_it(text, message):
    with pytest.raises(UsageError) as error:
        parse_settings(text)
    assert message in str(error.value)


def test_a_token_pasted_into_the_file_is_not_echoed():
    with pytest.raises(UsageError) as error:
        parse_settings('[slack]\ntoken = "very-private"')
    assert "very-private" not in str(error.value)


def test_the_environment_wins_over_the_env_file(make_home, monkeypatch):
    monkeypatch.setenv("FIGMA_TOKEN", "outer")
    home = make_home(FIGMA_TOKEN="inner", NOTION_TOKEN="a$b")
    assert (home.secrets["FIGMA_TOKEN"], home.secrets["NOTION_TOKEN"]) == ("outer", "a$b")
    assert "outer" not in repr(home)


def test_a_folder_that_is_no_home(tmp_path):
    with pytest.raises(UsageError, match="nightwiki init"):
        Home.open(tmp_path)
