"""`nightwiki backfill`."""

from datetime import date
from typing import Annotated

import typer

from interfaces.cli.night_report import run_and_report
from interfaces.cli.options import HomeOption, day
from nightwiki.home import Home


def backfill(
    first: Annotated[date, typer.Argument(parser=day, metavar="FROM", help="The first day.")],
    last: Annotated[date, typer.Argument(parser=day, metavar="TO", help="The last day, which is included.")],
    home: HomeOption = None,
) -> None:
    """Run a night that also pulls an older range of days."""
    opened = Home.open(home)
    from assets.night import today
    from orchestration.running import run_backfill

    run_and_report(opened, today(opened.settings), lambda: run_backfill(opened, first, last))
