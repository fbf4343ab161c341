"""Nights and mornings in March 2026, whose 2nd is a Monday."""

from dataclasses import replace
from datetime import date

from nightwiki.digest.due import due_digest
from nightwiki.digest.lines import plain_text
from nightwiki.ledger.deliveries import Pending, begin_delivery, complete_delivery
from nightwiki.model.claim import Work
from tests.scripted import ScriptedReader, page, record, run_night


def march(day):
    return date.fromordinal(date(2026, 3, 1).toordinal() + day - 1)


def on(day):
    """The hours from `START` to that day."""
    return (day - 2) * 24


def said(name, text, day, later=0, **more):
    return record(name, text, on(day) + later, **more)


def written(name, text, day, **more):
    return page(name, text, on(day), **more)


def ticket(key, day, status="Open", due=None, container="KLN", **fields):
    fields = {"Status": status, **({"Due date": str(march(due))} if due else {}), **fields}
    return record(key, "", on(day), "ticket", title=f"Task {key[-1]}", fields=fields, container=container)


class Reader(ScriptedReader):
    """Blocked work is a request if its name starts with `ask`, and a commitment if it ends in `by` and a day."""

    def __init__(self, doubtful=False):
        super().__init__()
        self.doubtful = doubtful

    def extract(self, passages):
        for reading in super().extract(passages):
            yield replace(reading, drafts=tuple(replace(draft, says=_as_work(draft.says)) for draft in reading.drafts))

    def judge(self, topics):
        return (replace(verdict, doubtful=self.doubtful) for verdict in super().judge(topics))


def _as_work(says):
    if says.work and " by " in says.question:
        return replace(says, work=Work("commitment", "Bo Chen", march(int(says.question.split()[-1]))))
    return replace(says, work=Work("request", "Bo Chen")) if says.work and says.question.startswith("ask") else says


def night(home, day, *records, cause="source", doubtful=False):
    run_night(home, records, march(day), Reader(doubtful), cause)


def morning(home, day=None, **options):
    """The digest that is due, which then counts as delivered. With `day`, as the schedule would send it."""
    digest = due_digest(home, day and march(day), **options)
    with home.ledger.write() as connection:
        pending = Pending(None, digest.all_raises, ())
        complete_delivery(
            connection, begin_delivery(connection, digest.day, digest.sequence, digest.read_until, pending)
        )
    return digest


def after(home, day, *records, **options):
    night(home, day, *records, **options)
    return morning(home)


def begin(home):
    """A team whose first digest, on Tuesday the 3rd, is behind it."""
    after(home, 3, written("spec", "Kiln / launch is 3 April 2026\n\nKiln / fee is 2%", 2, author="Sam Ito"))
    return home


def texts(lines):
    return [" ".join(filter(None, (line.id, plain_text(line.text)))) for line in lines]


def words(lines):
    """Without the ids."""
    return [text.split(" ", 1)[1] for text in texts(lines)]
