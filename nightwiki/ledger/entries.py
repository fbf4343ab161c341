"""Entries and skills. Every query names the scopes that it may see."""

from collections.abc import Collection, Iterable, Sequence

import sqlalchemy as sa

from nightwiki.ledger.bodies import from_body, to_body
from nightwiki.ledger.schema import entries, skills, usefulness
from nightwiki.ledger.scopes import revise, scope_columns, within
from nightwiki.ledger.statements import delete_in, insert_missing, select_in, upsert
from nightwiki.model.entry import Entry, Skill
from nightwiki.model.scope import Scope


def add_entries(connection: sa.Connection, new: Sequence[Entry], vectors: Sequence[bytes]) -> None:
    """One that is stored already stays as it is, so that nothing a person deleted comes back."""
    rows = [
        {"id": entry.id, **scope_columns(entry.scope), **_columns(entry), "vector": vector}
        for entry, vector in zip(new, vectors, strict=True)
    ]
    insert_missing(connection, entries, rows)
    _revise(connection, new)


def update_entries(connection: sa.Connection, changed: Collection[Entry]) -> None:
    for entry in changed:
        own = entries.update().where(entries.c.id == entry.id, within(entries, [entry.scope]))
        connection.execute(own.values(_columns(entry)))
    _revise(connection, changed)


def remove_entries(connection: sa.Connection, gone: Collection[Entry]) -> None:
    delete_in(connection, entries.c.id, [entry.id for entry in gone])
    delete_in(connection, usefulness.c.item, [entry.id for entry in gone])
    _revise(connection, gone)


def load_entries(connection: sa.Connection, among: Iterable[Scope], ids: Iterable[str]) -> dict[str, Entry]:
    query = sa.select(entries.c.id, entries.c.body).where(within(entries, among))
    return {name: from_body(Entry, body) for name, body in select_in(connection, query, entries.c.id, ids)}


def list_entries(connection: sa.Connection, among: Iterable[Scope], *which: sa.ColumnElement[bool]) -> list[Entry]:
    """Newest first."""
    bodies = connection.scalars(sa.select(entries.c.body).where(within(entries, among), *which))
    return sorted((from_body(Entry, body) for body in bodies), key=lambda entry: (entry.said, entry.id), reverse=True)


def entry_vectors(
    connection: sa.Connection, among: Iterable[Scope], *which: sa.ColumnElement[bool]
) -> dict[str, bytes]:
    query = sa.select(entries.c.id, entries.c.vector).where(within(entries, among), *which).order_by(entries.c.id)
    return {name: vector for name, vector in connection.execute(query)}


def list_skills(connection: sa.Connection, among: Iterable[Scope], names: Iterable[str] | None = None) -> list[Skill]:
    query = sa.select(skills.c.body).where(within(skills, among)).order_by(skills.c.name, skills.c.scope.desc())
    rows = connection.execute(query) if names is None else select_in(connection, query, skills.c.name, names)
    return [from_body(Skill, body) for (body,) in rows]


def save_skill(connection: sa.Connection, skill: Skill) -> None:
    """One without versions is removed."""
    if skill.versions:
        upsert(connection, skills, [{**scope_columns(skill.scope), "name": skill.name, "body": to_body(skill)}])
    else:
        connection.execute(skills.delete().where(within(skills, [skill.scope]), skills.c.name == skill.name))
    revise(connection, skill.scope)


def _columns(entry: Entry) -> dict[str, object]:
    described = {"kind": entry.kind, "status": entry.status, "recall": entry.recall, "settled": entry.settled}
    return described | {"body": to_body(entry)}


def _revise(connection: sa.Connection, touched: Iterable[Entry]) -> None:
    for scope in {entry.scope for entry in touched}:
        revise(connection, scope)
