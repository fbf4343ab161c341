"""Erasing a record's text everywhere in the ledger, leaving a tombstone."""

import json
import re
from collections.abc import Iterable
from typing import Any, Literal

import sqlalchemy as sa

from nightwiki.ledger import schema
from nightwiki.ledger.statements import batches, delete_in, select_in
from nightwiki.ledger.work import Waiting, enqueue

_JSON_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')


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
    for batch in batches(erased):
        connection.execute(table.update().where(table.c.key.in_(batch)).values(state=state, version=0))
    for column in (schema.versions.c.record, schema.rejections.c.record):
        delete_in(connection, column, erased)
    enqueue(connection, "record", (Waiting(key, "source") for key in erased))
    enqueue(connection, "scrub", (Waiting(key, "source") for key in erased))
    return len(erased)


def scrub(connection: sa.Connection, keys: Iterable[str]) -> None:
    """Remove the derived rows that still quote erased records: history, cached verdicts, the search index."""
    erased = list(keys)
    names = {json.dumps(key, ensure_ascii=False) for key in erased}

    def quoting(identity: sa.Column[Any], body: sa.Column[str]) -> list[Any]:
        rows = connection.execute(sa.select(identity, body).execution_options(yield_per=1000))
        return [name for name, text in rows if not names.isdisjoint(_JSON_STRING.findall(text))]

    facts = quoting(schema.facts.c.id, schema.facts.c.body)
    # A fact that was withdrawn long ago has no claim left to touch the notes that still quote it.
    filed = select_in(connection, sa.select(schema.facts.c.subject), schema.facts.c.id, facts)
    enqueue(connection, "page", [Waiting(f"subject:{name}", "source") for name in {name for (name,) in filed}])
    delete_in(connection, schema.facts.c.id, facts)
    delete_in(connection, schema.search_entries.c.holder, facts)
    delete_in(connection, schema.search_entries.c.record, erased)
    delete_in(connection, schema.aliases.c.record, erased)
    delete_in(connection, schema.conflicts.c.id, quoting(schema.conflicts.c.id, schema.conflicts.c.body))
    delete_in(connection, schema.changes.c.sequence, quoting(schema.changes.c.sequence, schema.changes.c.body))
    delete_in(connection, schema.verdicts.c.key, quoting(schema.verdicts.c.key, schema.verdicts.c.records))
    if connection.dialect.name == "sqlite":
        # Deleted words stay in the index's old segments until they are merged.
        connection.execute(sa.text("INSERT INTO search_index(search_index) VALUES ('optimize')"))
