"""Erasing memory for good."""

import json
from collections.abc import Collection
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

from nightwiki.ledger import schema
from nightwiki.ledger.entries import list_entries, list_skills, remove_entries, save_skill, update_entries
from nightwiki.ledger.scopes import all_scopes, revise, switch_off, within
from nightwiki.ledger.sessions import mark_deleted
from nightwiki.ledger.statements import delete_in, insert_missing
from nightwiki.memory.folders import slug
from nightwiki.memory.tokens import list_grants, revoke_token
from nightwiki.model.bans import FOR_EVER, FORGOTTEN, Bans
from nightwiki.model.scope import Scope

_LONG_AGO = datetime(1900, 1, 1, tzinfo=UTC)
_TABLES = (schema.sessions, schema.entries, schema.skills, schema.states, schema.retrievals)


def erase_scope(connection: sa.Connection, scope: Scope) -> None:
    own = sa.select(schema.entries.c.id).where(within(schema.entries, [scope]))
    connection.execute(schema.usefulness.delete().where(schema.usefulness.c.item.in_(own)))
    for table in _TABLES:
        connection.execute(table.delete().where(within(table, [scope])))
    revise(connection, scope)


def erase_sessions(connection: sa.Connection, scope: Scope, names: Collection[str], *, with_rules: bool) -> None:
    """Without `with_rules`, what they taught stays, with its quotes."""
    if not names:
        return
    delete_in(connection, schema.sessions.c.id, names, within(schema.sessions, [scope]))
    for name in names:
        mark_deleted(connection, name)
    gone, thinned = [], []
    for entry in list_entries(connection, [scope]):
        left = tuple(each for each in entry.evidence if each.session not in names)
        if left == entry.evidence or not (with_rules or entry.kind == "episode"):
            continue
        if left:  # its words are those of its first evidence
            thinned.append(
                replace(entry, evidence=left, text=entry.text if left[0] == entry.evidence[0] else left[0].quote)
            )
        else:
            gone.append(entry)
    remove_entries(connection, gone)
    update_entries(connection, thinned)
    for skill in list_skills(connection, [scope]):
        versions = tuple(
            v if set(v.sessions).isdisjoint(names) else replace(v, steps=(), dead_ends=(), sessions=())
            for v in skill.versions
        )
        if versions != skill.versions:
            save_skill(connection, replace(skill, versions=versions))
    revise(connection, scope)


def forget_names(connection: sa.Connection, bans: Bans) -> None:
    """A forgotten person loses their memory and tokens, and their name is replaced in everyone else's."""
    theirs = scopes_of(connection, bans)
    for grant in list_grants(connection):
        if Scope("user", grant.identity.user) in theirs:
            revoke_token(connection, grant.id)
    for scope in theirs:
        erase_scope(connection, scope)
        switch_off(connection, scope, False)
    for table in _TABLES:
        for row in connection.execute(table.select()).mappings().all():
            texts = {column: json.loads(row[column]) for column in ("body", "summary") if row.get(column)}
            if (redacted := {column: bans.redact(text, _LONG_AGO) for column, text in texts.items()}) != texts:
                _rewrite(connection, table, dict(row), redacted)


def scopes_of(connection: sa.Connection, bans: Bans) -> set[Scope]:
    """Of the users whose whole name or address is banned. A first name alone could be someone else's."""
    users = {scope.owner for scope in all_scopes(connection) if scope.kind == "user"}
    users |= {grant.identity.user for grant in list_grants(connection)}
    users |= set(connection.scalars(sa.select(schema.retrievals.c.owner).distinct()))
    return {Scope("user", name) for name in users if bans.redact(name, FOR_EVER) == FORGOTTEN}


def _rewrite(connection: sa.Connection, table: sa.Table, row: dict[str, Any], texts: dict[str, Any]) -> None:
    connection.execute(table.delete().where(*(key == row[key.name] for key in table.primary_key)))
    body, revision = texts["body"], revise(connection, Scope(row["scope"], row["owner"]))
    if table is schema.skills:
        return  # the next night makes it again
    if table is schema.entries and FORGOTTEN in body.get("skill", ""):
        body["skill"] = slug(body["skill"])
    own = {schema.sessions: {"revision": revision}, schema.states: {"name": body.get("name")}}.get(table, {})
    insert_missing(connection, table, [row | own | {column: json.dumps(text) for column, text in texts.items()}])
