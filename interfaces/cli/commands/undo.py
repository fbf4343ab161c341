"""`nightwiki undo`."""

from typing import Annotated

import typer

from interfaces.cli.options import HomeOption
from interfaces.cli.ruling import ByOption, announce, ruler
from interfaces.cli.terminal import say
from interfaces.cli.wording import origin
from nightwiki.home import Home
from nightwiki.ledger.corrections import all_corrections


def undo(
    name: Annotated[str | None, typer.Argument(metavar="[ID]", help="A correction, such as R4.")] = None,
    by: ByOption = None,
    home: HomeOption = None,
) -> None:
    """Take a correction back. Without an id, list them."""
    from nightwiki import rulings

    opened = Home.open(home)
    if name is not None:
        announce(opened, rulings.undo(opened, name, ruler(by)))
        return
    with opened.ledger.read() as connection:
        corrections = all_corrections(connection)
    for each in corrections:
        undone = f"; undone by {each.undone_by}" if each.undone else ""
        credit = f"  ({origin(each.claim.citation, opened.settings.zone)}{undone})"
        say((each.id, "bold"), f"  {each.words}", (credit, "dim"))
    if not corrections:
        say("No corrections.")
