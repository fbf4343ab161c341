"""`nightwiki resolve`."""

from typing import Annotated

import typer

from interfaces.cli.options import HomeOption
from interfaces.cli.ruling import ByOption, announce, ruler
from nightwiki.errors import UsageError
from nightwiki.home import Home


def resolve(
    name: Annotated[str, typer.Argument(metavar="ID", help="A conflict, such as C3.")],
    words: Annotated[list[str] | None, typer.Argument(metavar="[ANSWER]", help="Such as 17 April.")] = None,
    side: Annotated[
        int | None, typer.Option("--side", metavar="N", help="The side that is right, counted from 1 as listed.")
    ] = None,
    dismiss: Annotated[bool, typer.Option("--dismiss", help="It is not a conflict.")] = False,
    by: ByOption = None,
    home: HomeOption = None,
) -> None:
    """Settle a conflict: give the answer, pick a side or dismiss it."""
    from nightwiki import rulings

    if [bool(words), side is not None, dismiss].count(True) != 1:
        raise UsageError(f"Give one of an answer, --side N and --dismiss. `nightwiki why {name}` shows the sides.")
    opened, who = Home.open(home), ruler(by)
    if words:
        announce(opened, rulings.answer(opened, name, " ".join(words), who))
    else:
        announce(opened, rulings.dismiss(opened, name, who) if side is None else rulings.pick(opened, name, side, who))
