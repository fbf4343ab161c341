"""`nightwiki conflicts`."""

from interfaces.cli.options import HomeOption, JsonOption
from interfaces.cli.terminal import print_json, say
from interfaces.cli.wording import show_conflict
from nightwiki.home import Home
from nightwiki.ledger.facts import load_subjects, open_conflicts
from nightwiki.queries.shapes import conflict_json


def conflicts(json: JsonOption = False, home: HomeOption = None) -> None:
    """List the open conflicts: what is disputed or out of date."""
    opened = Home.open(home)
    with opened.ledger.read() as connection:
        found, subjects = open_conflicts(connection), load_subjects(connection)
    if json:
        print_json(conflict_json(conflict, subjects) for conflict in found)
        return
    for number, conflict in enumerate(found):
        if number:
            say()
        show_conflict(conflict, subjects, opened.settings.zone)
    if not found:
        say("No open conflicts.")
