"""`nightwiki why`."""

from typing import Annotated

import typer

from interfaces.cli.options import HomeOption
from interfaces.cli.terminal import say
from nightwiki.home import Home
from nightwiki.ledger.facts import load_subjects


def why(
    name: Annotated[str, typer.Argument(metavar="ID", help="Such as F12 or C3, or a record's id, ticket key or URL.")],
    home: HomeOption = None,
) -> None:
    """Show the evidence and history of a fact, conflict or record."""
    from interfaces.cli.stories import show_fact, show_record
    from nightwiki.queries.why import FactStory, explain

    opened = Home.open(home)
    with opened.ledger.read() as connection:
        story, subjects = explain(connection, name.strip()), load_subjects(connection)
    if isinstance(story, FactStory):
        show_fact(story, subjects, opened.settings.zone)
        return
    for number, record in enumerate(story):
        if number:
            say()
        show_record(record, opened.settings.zone)
