"""`nightwiki doctor`."""

import typer

from interfaces.cli.options import HomeOption
from interfaces.cli.terminal import say
from nightwiki.home import Home
from nightwiki.model.counting import counted


def doctor(home: HomeOption = None) -> None:
    """Check the settings, tokens, reader, git, ledger, policies and skills.

    It makes real calls, and says how to mend what is wrong.
    """
    from interfaces.cli.examining import examine

    problems = 0
    for part, finding in examine(Home.open(home)):
        problems += not finding.ok
        say(("ok    ", "green") if finding.ok else ("FAIL  ", "red"), (f"{part:<9}", "bold"), f" {finding.what}")
        if finding.remedy:
            say(" " * 16, finding.remedy)
    say(f"{counted(problems, 'problem')} to mend." if problems else "All is well.")
    if problems:
        raise typer.Exit(1)
