"""Carrying out an erasure in the ledger. It cannot be undone."""

import json
import shutil
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

import sqlalchemy as sa

from nightwiki.errors import NightwikiError
from nightwiki.home import Home
from nightwiki.ledger import schema
from nightwiki.ledger.bodies import from_body, to_body
from nightwiki.ledger.corrections import all_corrections, save_correction
from nightwiki.ledger.deliveries import abandon_delivery, complete_delivery, last_delivery, posts_of
from nightwiki.ledger.erasing import erase_records, quoting, with_replies
from nightwiki.ledger.forgotten import save_bans
from nightwiki.ledger.records import version_fingerprint
from nightwiki.ledger.statements import delete_in, select_in
from nightwiki.ledger.work import Waiting, backlog, enqueue
from nightwiki.memory.erasing import forget_names, scopes_of
from nightwiki.memory.folders import folder_of
from nightwiki.memory.night import follow_records
from nightwiki.model.bans import Bans
from nightwiki.model.correction import SOURCE as CORRECTIONS
from nightwiki.model.correction import Correction
from nightwiki.model.record import Record
from nightwiki.reading.choosing import open_reader
from nightwiki.rulings.enacting import today
from nightwiki.rulings.erasure import Erasure
from nightwiki.updating.sorting import sort_records
from nightwiki.updating.sweeping import Sweep, begin_sweep
from nightwiki.updating.update import Opener, finish_erasing, update_claims, update_facts


def forget(home: Home, erasure: Erasure, opener: Opener = open_reader) -> bool:
    """Erase, read again what stood beside it, and leave the pages that change waiting to be published.

    Gives whether the reader left work undone. Publish, and then `compact`.
    """
    with home.ledger.lease():
        with home.ledger.write() as connection:
            night = today(connection, home.settings)
            own_folders = [folder_of(home, scope) for scope in scopes_of(connection, erasure.bans)]
            _erase(connection, erasure)
        for folder in filter(Path.exists, own_folders):
            shutil.rmtree(folder)
        sort_records(home.ledger, home.settings)
        with suppress(NightwikiError):  # a model that is away must not hold up forgetting
            update_claims(home, night, opener)
            update_facts(home, night, opener)
        with home.ledger.write() as connection:
            finish_erasing(connection, home.settings, night)
            return not backlog(connection).keys() <= {"page"}


def compact(home: Home) -> bool:
    """Rewrite SQLite's file and empty its log. Gives whether the old bytes are known to be gone."""
    if home.ledger.engine.dialect.name != "sqlite":
        return False
    raw = home.ledger.engine.raw_connection()
    try:
        cursor = raw.cursor()
        cursor.execute("INSERT INTO search_index(search_index) VALUES ('rebuild')")
        cursor.execute("VACUUM")
        cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        return not any(busy for busy, _, _ in cursor.fetchall())
    finally:
        raw.close()


def _erase(connection: sa.Connection, erasure: Erasure) -> None:
    save_bans(connection, erasure.bans)
    keys = {*erasure.erased, *_redact_corrections(connection, erasure)}
    redacted = erasure.redacted - keys
    units, beside = _surroundings(connection, keys | redacted)
    facts = {fact for (fact,) in select_in(connection, sa.select(schema.claims.c.fact), schema.claims.c.record, beside)}
    facts.update(quoting(connection, beside, schema.facts.c.id, schema.facts.c.body))
    facts.update(*(quoting(connection, beside, c.fact, c.body) for c in (schema.changes.c, schema.conflicts.c)))
    begin_sweep(connection, Sweep(frozenset(units), frozenset(filter(None, facts))))

    delete_in(connection, schema.readings.c.unit, units)
    verdicts = schema.verdicts.c
    delete_in(connection, verdicts.key, quoting(connection, beside, verdicts.key, verdicts.records))
    erase_records(connection, keys, "forgotten")
    _redact_records(connection, redacted, erasure.bans)
    follow_records(connection)
    if erasure.bans.marks:
        forget_names(connection, erasure.bans)
    enqueue(connection, "read", (Waiting(unit, "reader") for unit in sorted(units)))
    enqueue(connection, "settle", (Waiting(fact, "reader") for fact in filter(None, facts)))
    if delivery := last_delivery(connection, complete=False):
        # Its text was composed before. One that has begun is cut short, and any other is composed again.
        begun = any(post.ts or post.tried for post in posts_of(connection, delivery.number))
        (complete_delivery if begun else abandon_delivery)(connection, delivery)


def _surroundings(connection: sa.Connection, keys: Collection[str]) -> tuple[set[str], set[str]]:
    """The units in which a reader saw these records or their titles, and all the records of those units."""
    entries, aliases, mentions = schema.search_entries.c, schema.aliases.c, schema.mentions.c

    def look_up(wanted: sa.Column[str], by: sa.Column[str], among: Collection[str]) -> set[str]:
        return {found for (found,) in select_in(connection, sa.select(wanted).distinct(), by, among)}

    units = look_up(entries.holder, entries.record, with_replies(connection, keys))
    units |= look_up(mentions.unit, mentions.alias, look_up(aliases.alias, aliases.record, keys))
    return units, look_up(entries.record, entries.holder, units) | set(keys)


def _redact_records(connection: sa.Connection, keys: Collection[str], bans: Bans) -> None:
    """In place, to the very content that the same version would have if it were imported again."""
    table, records = schema.versions, schema.records
    sources = set()
    for row in list(select_in(connection, table.select(), table.c.record, keys)):
        version = Record.model_validate_json(row.content)
        version = bans.admit(version) or version
        content = {
            "content": version.model_dump_json(exclude_defaults=True),
            "fingerprint": version_fingerprint(version),
        }
        connection.execute(table.update().where(table.c.record == row.record, table.c.number == row.number), content)
        if version.source != CORRECTIONS:
            sources.add(row.record)
    query = sa.select(records.c.key, records.c.container, records.c.at)
    for key, container, at in list(select_in(connection, query, records.c.key, keys)):
        connection.execute(records.update().where(records.c.key == key).values(container=bans.redact(container, at)))
    for column in (schema.aliases.c.record, schema.rejections.c.record):
        delete_in(connection, column, keys)
    enqueue(connection, "record", (Waiting(key, "reader") for key in sorted(sources)))


def _redact_corrections(connection: sa.Connection, erasure: Erasure) -> list[str]:
    """A forgotten person's rulings stand, without the name. Gives the keys of those that are about the person."""
    about = []
    for correction in all_corrections(connection):
        body = erasure.bans.redact(json.loads(to_body(correction)), correction.at)
        redacted = from_body(Correction, json.dumps(body))
        if (redacted.names, redacted.says) != (correction.names, correction.says):
            about.append(correction.key)
        elif redacted != correction:
            save_correction(connection, redacted)
    return about
