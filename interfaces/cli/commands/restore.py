"""`nightwiki restore`."""

from pathlib import Path
from typing import Annotated

import typer

from interfaces.cli.options import HomeOption
from interfaces.cli.terminal import progress_bar, say
from nightwiki.home import MOVED_LEDGER, Home
from nightwiki.model.counting import counted


def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", exists=True, dir_okay=False, help="A backup, or ledger.db.")],
    home: HomeOption = None,
) -> None:
    """Fill an empty ledger from a backup, or move it to PostgreSQL.

    To move it, set NIGHTWIKI_DATABASE_URL and give the home's own ledger.db.
    """
    from nightwiki import backups

    opened = Home.open(home)
    moving = backups.is_own_ledger(opened, file)
    with progress_bar("Copying"):
        count, place = (
            backups.move_to_postgres(opened) if moving else (backups.restore(opened, file), opened.ledger.name)
        )
    say(f"Copied {counted(count, 'record')}, and all else in the ledger, to {place}")
    if moving:
        say(f"The file is kept as {opened.path / MOVED_LEDGER}. Delete it once a night has run.")
    else:
        say("Bring the wiki in step with: ", ("nightwiki run", "bold"))
