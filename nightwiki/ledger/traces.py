"""The ids and addresses by which archived digests show records that have turned private, until those lines are gone."""

import json
from collections.abc import Collection

import sqlalchemy as sa

from nightwiki.ledger.marks import get_mark, set_mark
from nightwiki.ledger.schema import claims, conflicts
from nightwiki.ledger.statements import select_in
from nightwiki.ledger.versions import load_versions

_MARK = "private in digests"


def note_traces(connection: sa.Connection, keys: Collection[str]) -> None:
    """Before their versions are erased."""
    facts = {fact for (fact,) in select_in(connection, sa.select(claims.c.fact), claims.c.record, keys) if fact}
    disputes = {name for (name,) in select_in(connection, sa.select(conflicts.c.id), conflicts.c.fact, facts)}
    versions = (version for each in load_versions(connection, keys).values() for version in each)
    if traces := {*facts, *disputes, *(url for each in versions for url in (each.url, *each.anchors.values()) if url)}:
        _save(connection, waiting_traces(connection) | traces)


def waiting_traces(connection: sa.Connection) -> frozenset[str]:
    return frozenset(json.loads(get_mark(connection, _MARK) or "[]"))


def drop_traces(connection: sa.Connection, done: frozenset[str]) -> None:
    _save(connection, waiting_traces(connection) - done)


def _save(connection: sa.Connection, traces: frozenset[str]) -> None:
    set_mark(connection, _MARK, json.dumps(sorted(traces)))
