"""Replay an export week by week, or a scenario checkpoint by checkpoint, and print each digest and its new conflicts.

    python benchmarks/replay.py HOME PATH... [--sheet FOLDER]

HOME is a new home (`nightwiki init`). Messages arrive in the week in which they were written. A page of minutes grows:
each week adds the sections whose headings are dated in it. A scenario is a folder with `labels.json`, of which only the
checkpoints are used.

`--sheet` writes two files for a labeller: `lines.md` numbers the lines above the thread, and `records.md` holds what
each digest was made from.
"""

import argparse
import json
import sys
import tempfile
from collections import defaultdict
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path

from assets.delivering import deliver
from connectors.importer import ImportOptions
from connectors.importing import import_paths
from nightwiki.digest.lines import HEADINGS, plain_text
from nightwiki.digest.markdown import to_markdown
from nightwiki.home import Home
from nightwiki.ledger.facts import changes_after, last_sequence
from nightwiki.ledger.nights import finish_night
from nightwiki.ledger.records import store_records
from nightwiki.ledger.versions import all_latest
from nightwiki.model.record import Record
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


def by_checkpoint(scenario):
    lines = (scenario / "records.jsonl").read_text(encoding="utf-8").splitlines()
    records, previous = [Record.model_validate_json(line) for line in lines if line.strip()], date.min
    for day in map(date.fromisoformat, json.loads((scenario / "labels.json").read_bytes())["checkpoints"]):
        yield day, [record for record in records if previous < record.at.date() <= day]
        previous = day


def run_night(home, day, records):
    """Gives the conflicts that it opened."""
    with home.ledger.write() as connection:
        store_records(connection, records)
        sequence = last_sequence(connection)
    for failure in update_claims(home, day).failures + update_facts(home, day).failures:
        print(failure, file=sys.stderr)
    publish_wiki(home, day)
    with home.ledger.write() as connection:
        finish_night(connection, day)
        return [change.conflict for change in changes_after(connection, sequence) if change.kind == "opened"]


def numbered_lines(digests):
    number = 0
    for digest in digests:
        yield f"## Digest of {digest.day}\n\n{digest.headline}\n"
        for line in digest.top:
            number += 1
            cited = ", ".join(dict.fromkeys(citation.id for citation in line.citations))
            yield f"{number}. [{HEADINGS[line.section]}] {' '.join(filter(None, (line.id, plain_text(line.text))))}"
            yield f"   Cites: {cited}\n"


def readable_records(periods):
    for day, records in periods:
        yield f"## Read for the digest of {day}\n"
        for record in sorted(records, key=lambda record: record.at):
            about = (f"{record.at:%a %Y-%m-%d %H:%M}", record.source, record.kind, record.container, record.author)
            yield f"### {record.id}: {', '.join(filter(None, about))}"
            if record.parent_key:
                yield f"In reply to {record.parent}"
            yield "Deleted" if record.deleted else "\n".join(f"> {row}" for row in record.body.strip().splitlines())
            yield "".join(f":{name}: from {', '.join(people)}\n" for name, people in record.reactions.items())


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("home")
    parser.add_argument("paths", type=Path, nargs="+")
    parser.add_argument("--sheet", type=Path, metavar="FOLDER")
    arguments = parser.parse_args()
    home, paths, digests = Home.open(arguments.home), arguments.paths, []
    is_scenario = any((path / "labels.json").is_file() for path in paths)
    if is_scenario and len(paths) > 1:
        parser.error("a scenario is replayed alone")
    periods = list(by_checkpoint(paths[0])) if is_scenario else by_week(imported(paths))
    for day, records in periods:
        opened = run_night(home, day, records)
        digests.append(deliver(home).digest)
        print(to_markdown(digests[-1]))
        for conflict in opened:
            print("OPENED", conflict.id, conflict.kind, [side.citations[0].quote for side in conflict.sides])
    if arguments.sheet:
        arguments.sheet.mkdir(parents=True, exist_ok=True)
        for name, rows in (("lines.md", numbered_lines(digests)), ("records.md", readable_records(periods))):
            (arguments.sheet / name).write_text("\n".join(rows), encoding="utf-8")


if __name__ == "__main__":
    main()
