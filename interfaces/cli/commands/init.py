"""`nightwiki init`."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from interfaces.cli.new_home import Choices, make_home
from interfaces.cli.options import HomeOption
from interfaces.cli.suggesting import suggested
from interfaces.cli.terminal import say
from nightwiki.errors import NightwikiError, UsageError
from nightwiki.home import CONFIG, Home, home_path

INTERRUPTED = 130


def init(
    slack_url: Annotated[
        str | None, typer.Option("--slack-url", metavar="URL", help="The address of Slack's API, if not the usual one.")
    ] = None,
    home: HomeOption = None,
) -> None:
    """Make a home: the folder for settings, tokens and the wiki.

    At a terminal it asks for a Slack token, channels and a model, and previews the digest. No file is ever overwritten.
    """
    path = home_path(home)
    if path.exists() and not path.is_dir():
        raise UsageError(f"{path} is a file. A home is a folder.")
    asks = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout)) and not os.path.lexists(path / CONFIG)
    if slack_url and not asks:
        raise UsageError("--slack-url is for a new home at a terminal. Otherwise set base_url under [slack].")
    choices = _interview(path, slack_url) if asks else Choices()
    if not make_home(path, choices):
        say(f"{path} is already a home. Its settings were left as they are.")
        return
    say(f"Made a home in {path}")
    if "slack" in choices.tables:
        _preview(Home.open(path), home)
        return
    say()
    say("To try it on exports, which needs no token:")
    say((f"  {suggested('import EXPORT.zip', home)}", "bold"))
    say((f"  {suggested('run', home)}", "bold"))
    say(f"To read live sources, name them and your time zone in {CONFIG}, put their tokens in .env, then:")
    say((f"  {suggested('doctor', home)}", "bold"))


def _interview(path: Path, slack_url: str | None) -> Choices:
    try:
        from interfaces.first_hour.interview import interview
        from interfaces.first_hour.reader import address

        return interview(path, slack_url and address(slack_url))
    except (typer.Abort, KeyboardInterrupt):
        say()
        say("Stopped. Nothing was made.")
        raise typer.Exit(INTERRUPTED) from None


def _preview(home: Home, given: Path | None) -> None:
    done = False
    try:
        from interfaces.first_hour.preview import preview

        done = preview(home)
    except (typer.Abort, KeyboardInterrupt):
        raise typer.Exit(INTERRUPTED) from None
    except NightwikiError as error:
        raise type(error)(f"{error}\n`{suggested('doctor', given)}` says how to mend it.") from None
    finally:
        say()
        if not done:
            say(f"The home is complete, with its settings in {CONFIG}. To read what is left and see the digest:")
            say((f"  {suggested('run', given)}", "bold"))
            say((f"  {suggested('digest', given)}", "bold"))
    if done:
        say(f"The wiki starts at {home.wiki / 'index.md'}. Other sources go in {CONFIG}.")
        say("To read each night and deliver the digest each morning:")
        say((f"  {suggested('up', given)}", "bold"))
