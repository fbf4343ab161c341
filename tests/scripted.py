"""A reader for tests of what lies around the readers. It reads lines of one fixed form:

Subject / attribute is VALUE          states
Subject / attribute is now VALUE      changes
Subject / attribute is blocked        open work; `is unblocked` closes it
"""

import re
from datetime import UTC, date, datetime, timedelta

from nightwiki.ledger.facts import open_conflicts, standing_facts
from nightwiki.ledger.nights import finish_night
from nightwiki.ledger.records import store_records
from nightwiki.model.claim import CLOSED, OPEN, Assertion, Draft, Quote, Reading, Work
from nightwiki.model.record import Record
from nightwiki.model.topic import Placement, Verdict
from nightwiki.updating.update import update_claims, update_facts
from nightwiki.values import Clock, find_values, make_value

START = datetime(2026, 3, 2, 9, tzinfo=UTC)
LINE = re.compile(r"(?P<subject>\w[^/\n.]*) / (?P<attribute>[^\n]+?) is (?P<now>now )?(?P<value>[^\n]+)")


class ScriptedReader:
    name, neighbours, closeness = "scripted", 4, 0.5

    def __init__(self):
        self.read = []

    def extract(self, passages):
        self.read += passages
        for passage in passages:
            found = [
                (index, part, line) for index, part in enumerate(passage.parts) for line in LINE.finditer(part.text)
            ]
            yield Reading(tuple(Draft(Quote(index, line[0]), _says(part, line)) for index, part, line in found))

    def group(self, neighbourhoods):
        for each in neighbourhoods:
            yield {other.id: 1.0 for other, _ in each.neighbours if other.says.gist == each.claim.says.gist}

    def apart(self, a, b):
        return False

    def judge(self, topics):
        for topic in topics:
            yield Verdict("Scripted.", {c.id: Placement(c.says.value.key, c.says.stance) for c in topic})


def _says(part, line):
    subject, attribute, text = line["subject"], line["attribute"], line["value"]
    gist = f"{subject} {attribute}"
    if text in {"blocked", "unblocked"}:
        value = OPEN if text == "blocked" else CLOSED
        return Assertion(subject, attribute, attribute, value, gist, "work", work=Work("blocker", part.author))
    clock = Clock(part.at)
    typed = [found.value for found in find_values(text, clock) if found.end - found.start == len(text)]
    value = typed[0] if typed else make_value("person" if attribute == "owner" else "choice", text, clock)
    stance = "changes" if line["now"] else "states"
    return Assertion(subject, attribute, f"{attribute}: {value.text}", value, gist, stance=stance)


def record(name, text, hours=0, kind="message", **more):
    """A record written so many hours after `START`."""
    source = {"message": "slack", "page": "notion", "ticket": "jira", "session": "agent"}[kind]
    usual = {"source": source, "author": "Ada Byrne", "url": f"https://{source}.example.com/{name}"}
    usual |= {"container": "#kiln"} if kind == "message" else {"title": f"About {name}"}
    return Record(id=name, kind=kind, at=START + timedelta(hours=hours), text=text, **usual | more)


def page(name, text, hours=0, **more):
    return record(name, text, hours, "page", **more)


def deletion(original, hours):
    at = START + timedelta(hours=hours)
    return Record(source=original.source, id=original.id, kind=original.kind, at=at, deleted=True)


def run_night(home, records=(), night=date(2026, 3, 20), reader=None, cause="source"):
    """Store the records and update. Gives the reader, which knows what it was asked to read."""
    reader = reader or ScriptedReader()
    with home.ledger.write() as connection:
        store_records(connection, list(records), cause)
    update_claims(home, night, lambda *_: reader)
    update_facts(home, night, lambda *_: reader)
    with home.ledger.write() as connection:
        finish_night(connection, night)
    return reader


def facts_of(home, **options):
    with home.ledger.read() as connection:
        return list(standing_facts(connection, **options))


def conflicts_of(home):
    with home.ledger.read() as connection:
        return open_conflicts(connection)
