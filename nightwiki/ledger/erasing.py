"""Erasing a record's text everywhere in the ledger, leaving a tombstone."""

import json
import re
from collections.abc import Iterable
from typing import Any, Literal

import sqlalchemy as sa

from nightwiki.ledger import schema
from nightwiki.ledger.corrections import cut_anchors
from nightwiki.ledger.statements import batches, delete_in, select_in
from nightwiki.ledger.traces import note_traces
from nightwiki.ledger.unarchived import erase_unarchived
from nightwiki.ledger.work import Waiting, enqueue

JSON_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')


def with_replies(connection: sa.Connection, keys: Iterable[str]) -> set[str]:
    found = fresh = set(keys)
    table = schema.records
    while fresh := {key for (key,) in select_in(connection, sa.select(table.c.key), table.c.parent, fresh)} - found:
        found = found | fresh
    return found


def erase_records(connection: sa.Connection, keys: Iterable[str], state: Literal["private", "forgotten"]) -> int:
    """Erase the stored text now. The next update withdraws what rested on it, and then calls `scrub`."""
    table = schema.records
    query = sa.select(table.c.key).where(table.c.state.not_in([state, "forgotten"]))
    erased = [key for (key,) in select_in(connection, query, table.c.key, keys)]
    lost = {correction.key: correction.id for correction in cut_anchors(connection, set(erased))} if erased else {}
    count, erased = len(erased), list(dict.fromkeys([*erased, *lost]))
    if state == "private":
        note_traces(connection, erased)
    for batch in batches(erased):
        connection.execute(table.update().where(table.c.key.in_(batch)).values(state=state, version=0))
    for column in (schema.versions.c.record, schema.rejections.c.record):
        delete_in(connection, column, erased)
    erase_unarchived(connection, erased)
    enqueue(connection, "record", (Waiting(key, "source") for key in erased if key not in lost))
    enqueue(connection, "settle", (Waiting(name, "source") for name in lost.values()))
    enqueue(connection, "scrub", (Waiting(key, "source") for key in erased))
    return count


def quoting(
    connection: sa.Connection, keys: Iterable[str], identity: sa.Column[Any], body: sa.Column[str]
) -> list[Any]:
    """The rows whose JSON names any of these records."""
    names = {json.dumps(key, ensure_ascii=False) for key in keys}
    rows = connection.execute(sa.select(identity, body).execution_options(yield_per=1000))
    return [name for name, text in rows if not names.isdisjoint(JSON_STRING.findall(text))]


def scrub(connection: sa.Connection, keys: Iterable[str]) -> None:
    """Remove the derived rows that still quote erased records: history, cached verdicts, the search index."""
    erased = list(keys)
    # One that is public again has been read anew: only its history goes.
    live = sa.select(schema.records.c.key).where(schema.records.c.state == "live")
    away = set(erased) - {key for (key,) in select_in(connection, live, schema.records.c.key, erased)}

    def outdated(table: sa.Table, over: sa.ColumnElement[bool]) -> list[str]:
        found = quoting(connection, away, table.c.id, table.c.body)
        back = quoting(connection, set(erased) - away, table.c.id, table.c.body) if len(away) < len(erased) else []
        return found + [name for (name,) in select_in(connection, sa.select(table.c.id).where(over), table.c.id, back)]

    facts = outdated(schema.facts, schema.facts.c.status == "withdrawn")
    # A fact that was withdrawn long ago has no claim left to touch the notes that still quote it.
    filed = select_in(connection, sa.select(schema.facts.c.subject), schema.facts.c.id, facts)
    enqueue(connection, "page", [Waiting(f"subject:{name}", "source") for name in {name for (name,) in filed}])
    delete_in(connection, schema.facts.c.id, facts)
    delete_in(connection, schema.search_entries.c.holder, facts)
    delete_in(connection, schema.search_entries.c.record, away)
    delete_in(connection, schema.aliases.c.record, away)
    delete_in(connection, schema.conflicts.c.id, outdated(schema.conflicts, ~schema.conflicts.c.open))
    for identity, body in (
        (schema.changes.c.sequence, schema.changes.c.body),
        (schema.verdicts.c.key, schema.verdicts.c.records),
    ):
        delete_in(connection, identity, quoting(connection, erased, identity, body))
    table = schema.records
    for batch in batches(erased):
        forgotten = table.update().where(table.c.key.in_(batch), table.c.state == "forgotten")
        connection.execute(forgotten.values(container="", shelf=None))
    drop_deleted_words(connection)


def drop_deleted_words(connection: sa.Connection) -> None:
    if connection.dialect.name == "sqlite":
        # Deleted words stay in the index's old segments until they are merged.
        connection.execute(sa.text("INSERT INTO search_index(search_index) VALUES ('optimize')"))
