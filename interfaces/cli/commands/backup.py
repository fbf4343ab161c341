"""`nightwiki backup`."""

from pathlib import Path
from typing import Annotated

import typer

from interfaces.cli.options import HomeOption
from interfaces.cli.terminal import progress_bar, say
from nightwiki.home import Home
from nightwiki.model.counting import counted


def backup(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The file to make.")], home: HomeOption = None
) -> None:
    """Copy the ledger into one file, even while a night runs."""
    from nightwiki.backups import back_up

    opened = Home.open(home)
    with progress_bar("Copying"):
        count = back_up(opened, file)
    say(f"Saved {counted(count, 'record')}, and all else in the ledger, to {file}")
