"""`nightwiki facts`."""

from collections.abc import Iterable, Mapping
from datetime import date
from itertools import groupby
from typing import Annotated
from zoneinfo import ZoneInfo

import typer

from interfaces.cli.options import HomeOption, JsonOption, day
from interfaces.cli.terminal import print_json, say
from interfaces.cli.wording import origin, subject_name
from nightwiki.home import Home
from nightwiki.ledger.facts import load_subjects, standing_facts
from nightwiki.ledger.nights import last_night
from nightwiki.model.fact import Fact, Subject
from nightwiki.queries.shapes import fact_json


def facts(
    as_of: Annotated[
        date | None, typer.Option(parser=day, metavar="DAY", help="What held at the end of that day.")
    ] = None,
    json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """List every fact that is current or disputed."""
    from nightwiki.queries.past import facts_as_of

    opened = Home.open(home)
    zone = opened.settings.zone
    with opened.ledger.read() as connection:
        subjects = load_subjects(connection)
        found = facts_as_of(connection, as_of, zone) if as_of else standing_facts(connection)
        if json:
            print_json(fact_json(fact, subjects) for fact in found)
        elif not _show(found, subjects, zone):
            say("No facts." if last_night(connection) else "No facts yet: `nightwiki run` has not completed a night.")


def _show(found: Iterable[Fact], subjects: Mapping[str, Subject], zone: ZoneInfo) -> bool:
    named = sorted(((subject_name(fact.subject, subjects), fact) for fact in found), key=lambda row: row[0].casefold())
    for number, (name, rows) in enumerate(groupby(named, key=lambda row: row[0])):
        if number:
            say()
        say((name, "bold"))
        for _, fact in rows:
            disputed = ("Disputed: " if fact.status == "disputed" else "", "yellow")
            source = f"  ({origin(fact.citations[0], zone)})" if len(fact.answers) == 1 and fact.citations else ""
            say(f"  {fact.id:<5} ", disputed, fact.statement, (source, "dim"))
    return bool(named)
