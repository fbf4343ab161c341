"""`nightwiki verify`."""

import typer

from interfaces.cli.options import HomeOption
from interfaces.cli.terminal import progress_bar, say
from nightwiki.home import Home
from nightwiki.model.counting import counted


def verify(home: HomeOption = None) -> None:
    """Check every quote, link and page against the ledger."""
    from wiki_repo.verification import verify_wiki

    opened = Home.open(home)
    with progress_bar("Verifying"):
        faults = verify_wiki(opened)
    for fault in faults:
        say(str(fault))
    if faults:
        say((f"{counted(len(faults), 'fault')}.", "red"))
        raise typer.Exit(1)
    say("The wiki agrees with the ledger.")
