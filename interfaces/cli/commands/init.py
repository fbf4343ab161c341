"""`nightwiki init`."""

import os
import shlex
from pathlib import Path

from interfaces.cli.options import HomeOption
from interfaces.cli.terminal import say
from nightwiki.errors import UsageError
from nightwiki.home import CONFIG, Home, home_path
from orchestration.instance import dagster_home

TEMPLATES = Path(__file__).parents[1] / "templates"


def init(home: HomeOption = None) -> None:
    """Make a home: the folder for settings, tokens and the wiki.

    No file is ever overwritten.
    """
    path = home_path(home)
    if not make_home(path):
        say(f"{path} is already a home. Its settings were left as they are.")
        return
    where = "" if path == home_path() else f" --home {shlex.quote(str(home))}"
    say(f"Made a home in {path}")
    say()
    say("To try it on exports, which needs no token:")
    say((f"  nightwiki import EXPORT.zip{where}", "bold"))
    say((f"  nightwiki run{where}", "bold"))
    say(f"To read live sources, name them and your time zone in {CONFIG}, put their tokens in .env, then:")
    say((f"  nightwiki doctor{where}", "bold"))


def make_home(path: Path) -> bool:
    """Create what is missing, and say whether the settings were."""
    if path.exists() and not path.is_dir():
        raise UsageError(f"{path} is a file. A home is a folder.")
    path.mkdir(parents=True, exist_ok=True)
    _create(path / ".env", "env", 0o600)
    is_new = _create(path / CONFIG, CONFIG, 0o666)
    dagster_home(Home.open(path))
    return is_new


def _create(path: Path, template: str, mode: int) -> bool:
    try:
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
    except FileExistsError:
        return False
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write((TEMPLATES / template).read_bytes())
    except OSError:
        path.unlink()  # half a file would never be replaced
        raise
    return True
