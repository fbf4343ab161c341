"""`nightwiki run`."""

from datetime import date
from typing import Annotated

import typer

from interfaces.cli.night_report import run_and_report, show_estimate
from interfaces.cli.options import HomeOption, day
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
        show_estimate(opened, ", not counting what a pull would bring")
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
