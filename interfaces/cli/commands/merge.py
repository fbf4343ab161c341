"""`nightwiki merge`."""

from typing import Annotated

import typer

from interfaces.cli.options import HomeOption
from interfaces.cli.ruling import ByOption, announce, ruler
from nightwiki.home import Home
from nightwiki.ledger.registry import is_id


def merge(
    name: Annotated[str, typer.Argument(metavar="NAME", help="A fact's id, a subject or a person.")],
    into: Annotated[str, typer.Argument(metavar="INTO", help="Another of the same kind, whose name is kept.")],
    person: Annotated[bool, typer.Option("--person", help="The names are people's.")] = False,
    by: ByOption = None,
    home: HomeOption = None,
) -> None:
    """Say that two facts, subjects or people are one."""
    from nightwiki import rulings

    opened = Home.open(home)
    if person:
        ruling = rulings.merge_people(opened, name, into, ruler(by))
    elif is_id(name.upper()) and is_id(into.upper()):
        ruling = rulings.merge_topics(opened, name, into, ruler(by))
    else:
        ruling = rulings.merge_subjects(opened, name, into, ruler(by))
    announce(opened, ruling)
