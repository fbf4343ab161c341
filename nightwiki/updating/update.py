"""An update's two halves: claims from records, then facts from claims. With nothing waiting, no model is loaded."""

from collections.abc import Callable
from dataclasses import asdict
from datetime import date

import sqlalchemy as sa

from nightwiki.config.settings import Settings
from nightwiki.home import Home
from nightwiki.ledger import schema
from nightwiki.ledger.erasing import scrub
from nightwiki.ledger.marks import get_mark, set_mark
from nightwiki.ledger.work import Waiting, acknowledge, due_steps, enqueue, waiting
from nightwiki.ledger.workings import drop_workings
from nightwiki.model.correction import SOURCE as CORRECTIONS
from nightwiki.model.fingerprint import fingerprint
from nightwiki.reading.choosing import open_reader, reader_name
from nightwiki.reading.reader import Reader
from nightwiki.updating.expiring import expire_records
from nightwiki.updating.filing import file_subjects
from nightwiki.updating.lapsing import lapse_work
from nightwiki.updating.progress import Outcome
from nightwiki.updating.remit import notice_remit
from nightwiki.updating.sorting import sort_records
from nightwiki.updating.sweeping import finish_sweep

Opener = Callable[[Home, date], Reader]


def update_claims(home: Home, night: date, opener: Opener = open_reader) -> Outcome:
    outcome = Outcome()
    with home.ledger.lease():
        with home.ledger.write() as connection:
            notice_new_reader(connection, home)
        records = sort_records(home.ledger, home.settings)
        with home.ledger.read() as connection:
            due = due_steps(connection)
        if "read" in due:
            from nightwiki.reading.embedding import embedder
            from nightwiki.updating.reading import read_units

            outcome = read_units(home.ledger, home.settings, opener(home, night), embedder(home.embeddings))
    outcome.counts["records"] = records
    return outcome


def update_facts(home: Home, night: date, opener: Opener = open_reader) -> Outcome:
    outcome = Outcome()
    with home.ledger.lease():
        with home.ledger.write() as connection:
            due = due_steps(connection)
            # Until a rebuild has read everything again, a fact without claims has not lost them.
            unread = get_mark(connection, "rebuilding") == "yes" and not due.isdisjoint({"record", "read"})
            set_mark(connection, "rebuilding", "yes" if unread else "no")
        if due & {"place", "group", "settle"} and not unread:
            from nightwiki.updating.grouping import group_claims
            from nightwiki.updating.settling import settle_topics

            reader = opener(home, night)
            group_claims(home.ledger, reader, outcome)
            settle_topics(home.ledger, reader, night, outcome)
        with home.ledger.write() as connection:
            finish_erasing(connection, home.settings, night)
            lapse_work(connection, night, home.settings.zone)
            if expired := expire_records(connection, home.settings, night):
                outcome.counts["records expired"] = expired
    return outcome


def finish_erasing(connection: sa.Connection, settings: Settings, night: date) -> None:
    """Clear away what still quotes erased records, and file the subjects that are left. It needs no reader."""
    finish_sweep(connection, night)
    if erased := [item.key for item in waiting(connection, "scrub")]:
        scrub(connection, erased)
        acknowledge(connection, "scrub", erased)
    if "page" in due_steps(connection):
        file_subjects(connection, settings)


def start_rebuild(home: Home) -> None:
    """Drop what is derived, so that the next update derives it again. Ids, corrections and cached replies stay."""
    with home.ledger.lease(), home.ledger.write() as connection:
        drop_workings(connection, connection.scalars(sa.select(schema.claims.c.id)).all())
        for table in (schema.claims, schema.vectors, schema.links, schema.rejections, schema.mentions):
            connection.execute(table.delete())
        connection.execute(schema.work.delete().where(schema.work.c.step.in_(["place", "group"])))
        connection.execute(schema.sessions.update().values(failures=0))
        _redo_all(connection)
        set_mark(connection, "rebuilding", "yes")


def notice_new_reader(connection: sa.Connection, home: Home) -> None:
    """Another reader, or a setting that changes what readers see, means that everything is cut and checked again."""
    for_the_digest = {"projects": {"__all__": {"channel", "archived"}}}
    shaping = home.settings.model_dump(include={"timezone", "date_order", "projects", "people"}, exclude=for_the_digest)
    now = fingerprint(reader_name(home.settings), shaping, asdict(notice_remit(connection, home)))
    before = get_mark(connection, "reader")
    if before != now:
        set_mark(connection, "reader", now)
        if before is not None:
            _redo_all(connection)


def _redo_all(connection: sa.Connection) -> None:
    table = schema.records
    records = connection.execute(sa.select(table.c.key, table.c.at).where(table.c.source != CORRECTIONS)).all()
    enqueue(connection, "record", (Waiting(key, "reader", at) for key, at in records))
    enqueue(
        connection,
        "place",
        (Waiting(name, "reader") for name in connection.scalars(sa.select(schema.vectors.c.claim)).all()),
    )
    enqueue(
        connection,
        "settle",
        (Waiting(name, "reader") for name in connection.scalars(sa.select(schema.facts.c.id)).all()),
    )
