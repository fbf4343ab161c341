"""`nightwiki records`."""

from interfaces.cli.options import HomeOption, JsonOption
from interfaces.cli.terminal import print_json, say
from interfaces.cli.wording import local_day
from nightwiki.home import Home
from nightwiki.ledger.versions import all_latest
from nightwiki.queries.shapes import record_json

OPENING = 80


def records(json: JsonOption = False, home: HomeOption = None) -> None:
    """List the latest version of each stored record."""
    opened = Home.open(home)
    with opened.ledger.read() as connection:
        live = (record for record in all_latest(connection) if not record.deleted)
        if json:
            print_json(map(record_json, live))
            return
        record = None
        for record in live:
            words = record.title or record.text
            opening = words if len(words) <= OPENING else words[: OPENING - 3] + "..."
            about = f"  {local_day(record.at, opened.settings.zone)} {record.kind}  "
            say((f"{record.source}:{record.id}", "bold"), (about, "dim"), opening)
    if record is None:
        say("No records. `nightwiki import` and `nightwiki run` store them.")
