"""`nightwiki run`."""

from datetime import date
from typing import Annotated

import typer

from interfaces.cli.night_report import run_and_report
from interfaces.cli.options import HomeOption, day
from interfaces.cli.terminal import progress_bar, say
from interfaces.cli.wording import counted, dollars
from nightwiki.errors import UsageError
from nightwiki.home import Home
from nightwiki.ledger.sources import load_source, save_source


def run(
    night: Annotated[date | None, typer.Option(parser=day, metavar="DAY", help="The day to take as today.")] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what reading the waiting records would take. Change nothing.")
    ] = False,
    allow_deletions: Annotated[
        list[str] | None, typer.Option(metavar="SOURCE", help="Accept the mass deletion that stopped this source.")
    ] = None,
    home: HomeOption = None,
) -> None:
    """Run one night: pull the sources, then update the wiki.

    It posts nothing.
    """
    opened = Home.open(home)
    if dry_run and allow_deletions:
        raise UsageError("--dry-run changes nothing, so it cannot go with --allow-deletions.")
    if dry_run:
        _estimate(opened)
        return
    from assets.night import today
    from orchestration.running import run_night

    _allow_deletions(opened, allow_deletions or [])
    night = night or today(opened.settings)
    run_and_report(opened, night, lambda: run_night(opened, night))


def _allow_deletions(home: Home, names: list[str]) -> None:
    from connectors.registry import configured_sources

    configured = configured_sources(home.settings)
    for name in names:
        if name not in configured:
            raise UsageError(
                f"--allow-deletions: {name!r} is not among the sources: {', '.join(configured) or 'none'}."
            )
    for name in names:
        with home.ledger.write() as connection:
            save_source(connection, load_source(connection, name).model_copy(update={"deletions_allowed": True}))


def _estimate(home: Home) -> None:
    from nightwiki.updating.estimate import estimate_waiting

    with progress_bar("Counting"):
        estimate = estimate_waiting(home)
    say(f"{counted(estimate.passages, 'passage')} to read, not counting what a pull would bring.")
    if not home.settings.model:
        say("The local reader makes no requests and costs nothing.")
    elif estimate.passages:
        say(f"About {counted(estimate.requests, 'request')} and {counted(estimate.tokens, 'token')}.")
        unknown = "not known; set input_price and output_price in [model]"
        say(f"Estimated cost: {unknown if estimate.cost is None else dollars(estimate.cost)}.")
