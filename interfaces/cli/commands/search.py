"""`nightwiki search`."""

from typing import Annotated

import typer

from interfaces.cli.options import HomeOption, JsonOption
from interfaces.cli.terminal import print_json, say
from interfaces.cli.wording import show_citations
from nightwiki.home import Home


def search(
    text: Annotated[list[str], typer.Argument(metavar="TEXT", help="A question, or some words.")],
    limit: Annotated[int, typer.Option(min=1, max=1000, metavar="N", help="The most results to give.")] = 10,
    json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Find facts first, then passages."""
    from nightwiki.queries import search as searching

    opened = Home.open(home)
    results = searching.search(opened, " ".join(text), limit)
    if json:
        print_json(map(searching.result_json, results))
        return
    for result in results:
        if fact := result.fact:
            disputed = ("Disputed: " if fact.status == "disputed" else "", "yellow")
            say((f"{fact.id}  ", "bold"), disputed, (result.text, "bold"))
            show_citations((c for answer in fact.answers for c in answer.citations[:1]), opened.settings.zone, 4)
        else:
            show_citations(result.citations, opened.settings.zone, 0)
    if not results:
        say("Nothing found.")
