"""`nightwiki correct`."""

from datetime import date
from typing import Annotated

import typer

from interfaces.cli.options import HomeOption, day
from interfaces.cli.ruling import ByOption, announce, ruler
from nightwiki.errors import UsageError
from nightwiki.home import Home


def correct(
    name: Annotated[str, typer.Argument(metavar="ID", help="A fact, such as F12, or a conflict.")],
    words: Annotated[list[str] | None, typer.Argument(metavar="[ANSWER]", help="Such as 17 April.")] = None,
    wrong: Annotated[bool, typer.Option("--wrong", help="Withdraw it.")] = False,
    mute: Annotated[bool, typer.Option("--mute", help="Keep it out of the digest.")] = False,
    snooze: Annotated[
        date | None, typer.Option("--snooze", parser=day, metavar="DAY", help="Keep it out of the digest until then.")
    ] = None,
    by: ByOption = None,
    home: HomeOption = None,
) -> None:
    """Give a fact its right answer, withdraw it or mute it."""
    from nightwiki import rulings

    if [bool(words), wrong, mute, bool(snooze)].count(True) != 1:
        raise UsageError("Give one of an answer, --wrong, --mute and --snooze DAY.")
    opened, who = Home.open(home), ruler(by)
    if words:
        ruling = rulings.answer(opened, name, " ".join(words), who)
    elif snooze:
        ruling = rulings.snooze(opened, name, snooze, who)
    else:
        ruling = (rulings.retract if wrong else rulings.mute)(opened, name, who)
    announce(opened, ruling)
