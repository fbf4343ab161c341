"""Replay real material week by week, and print each week's digest and new conflicts.

    python benchmarks/replay.py HOME PATH...

HOME is a new home (`nightwiki init`). Messages arrive in the week in which they were written. A page of minutes grows:
each week adds the sections whose headings are dated in it.
"""

import sys
import tempfile
from collections import defaultdict
from datetime import UTC, datetime, time, timedelta
from pathlib import Path

from assets.delivering import deliver
from connectors.importer import ImportOptions
from connectors.importing import import_paths
from nightwiki.digest.markdown import to_markdown
from nightwiki.home import Home
from nightwiki.ledger.facts import changes_after, last_sequence
from nightwiki.ledger.nights import finish_night
from nightwiki.ledger.records import store_records
from nightwiki.ledger.versions import all_latest
from nightwiki.reading.minutes import date_sections, is_minutes
from nightwiki.reading.sections import split_sections
from nightwiki.updating.update import update_claims, update_facts
from nightwiki.values import Clock
from wiki_repo.publishing import publish_wiki


def imported(paths):
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "nightwiki.toml").touch()
        scratch = Home.open(folder)
        import_paths(scratch, paths, ImportOptions())
        with scratch.ledger.read() as connection:
            return list(all_latest(connection))


def growing(page):
    """The page as it stood on the evening of each meeting."""
    sections = list(date_sections(page, split_sections(page.text), Clock(page.at), minutes=True))
    for day in sorted({day for _, day in sections if day}):
        lines, above = [], ()
        for section in (section for section, dated in sections if not dated or dated <= day):
            for level, heading in enumerate(section.headings, 1):
                if section.headings[:level] != above[:level]:
                    lines.append(f"{'#' * level} {heading}")
            lines.append(section.text)
            above = section.headings
        at = datetime.combine(day, time(20), UTC)
        yield page.model_copy(update={"text": "\n".join(lines), "at": at, "created": None})


def by_week(records):
    weeks = defaultdict(list)
    for record in records:
        grows = record.kind == "page" and is_minutes(record, Clock(record.at))
        for version in (grows and list(growing(record))) or [record]:
            day = version.at.date()
            weeks[day + timedelta(days=7 - day.weekday())].append(version)
    return sorted(weeks.items())


def main():
    home = Home.open(sys.argv[1])
    for monday, records in by_week(imported([Path(path) for path in sys.argv[2:]])):
        with home.ledger.write() as connection:
            store_records(connection, records)
            sequence = last_sequence(connection)
        for failure in update_claims(home, monday).failures + update_facts(home, monday).failures:
            print(failure, file=sys.stderr)
        publish_wiki(home, monday)
        with home.ledger.write() as connection:
            finish_night(connection, monday)
            opened = [change.conflict for change in changes_after(connection, sequence) if change.kind == "opened"]
        print(to_markdown(deliver(home).digest))
        for conflict in opened:
            print("OPENED", conflict.id, conflict.kind, [side.citations[0].quote for side in conflict.sides])


if __name__ == "__main__":
    main()
