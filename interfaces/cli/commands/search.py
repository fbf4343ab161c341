"""`nightwiki search`."""

from datetime import date
from typing import Annotated

import typer

from interfaces.cli.options import HomeOption, JsonOption, day
from interfaces.cli.terminal import print_json, say
from interfaces.cli.wording import show_citations
from nightwiki.home import Home
from nightwiki.queries.filters import TYPES, Filters


def search(
    text: Annotated[list[str], typer.Argument(metavar="TEXT", help="A question, or some words.")],
    limit: Annotated[int, typer.Option(min=1, max=1000, metavar="N", help="The most results to give.")] = 10,
    since: Annotated[date | None, typer.Option(parser=day, metavar="DAY", help="Only from this day on.")] = None,
    until: Annotated[date | None, typer.Option(parser=day, metavar="DAY", help="Only up to this day.")] = None,
    project: Annotated[str | None, typer.Option(metavar="NAME", help="Only about this project.")] = None,
    source: Annotated[str | None, typer.Option(metavar="NAME", help="Only from this source, such as slack.")] = None,
    type_: Annotated[str | None, typer.Option("--type", metavar="TYPE", help=f"One of: {', '.join(TYPES)}.")] = None,
    json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Find facts first, then passages."""
    from nightwiki.queries import search as searching

    opened = Home.open(home)
    results = searching.search(opened, " ".join(text), limit, Filters(since, until, project, source, type_))
    if json:
        print_json(map(searching.result_json, results))
        return
    for place, result in enumerate(results):
        if place:
            say()
        if fact := result.fact:
            old = [] if fact.work else dict.fromkeys(answer.value.text for answer in fact.replaced[-3:])
            say((f"{fact.id}  {result.text}", "bold"), (f" (was {', '.join(old)})" if old else "", "dim"))
            for caution in result.cautions:
                say("    ", (str(caution), "yellow"))
            show_citations((c for answer in fact.answers for c in answer.citations[:1]), opened.settings.zone, 4)
        else:
            show_citations(result.citations, opened.settings.zone, 0)
            for caution in result.cautions:
                say((str(caution), "yellow"))
    if not results:
        say("Nothing found.")
