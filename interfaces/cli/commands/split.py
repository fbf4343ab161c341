"""`nightwiki split`."""

from typing import Annotated

import typer

from interfaces.cli.options import HomeOption
from interfaces.cli.ruling import ByOption, announce, ruler
from nightwiki.errors import UsageError
from nightwiki.home import Home
from nightwiki.ledger.registry import is_id


def split(
    name: Annotated[str, typer.Argument(metavar="NAME", help="A fact's id, a subject or a person.")],
    records: Annotated[
        list[str] | None, typer.Argument(metavar="[RECORD]...", help="For a fact, the records that are to leave it.")
    ] = None,
    person: Annotated[bool, typer.Option("--person", help="The name is a person's.")] = False,
    by: ByOption = None,
    home: HomeOption = None,
) -> None:
    """Part a fact, subject or person that was taken for another."""
    from nightwiki import rulings

    opened = Home.open(home)
    if is_id(name.upper()) and not person:
        ruling = rulings.split_topic(opened, name, records or [], ruler(by))
    elif records:
        raise UsageError("Only a fact is split by its records. Put a name of several words in quotes.")
    else:
        ruling = (rulings.split_person if person else rulings.split_subject)(opened, name, ruler(by))
    announce(opened, ruling)
