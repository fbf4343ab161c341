"""Erasing memory for good."""

import json
from collections.abc import Collection
from dataclasses import replace
from datetime import UTC, datetime

import sqlalchemy as sa

from nightwiki.ledger import schema
from nightwiki.ledger.entries import list_entries, list_skills, remove_entries, save_skill, update_entries
from nightwiki.ledger.scopes import all_scopes, revise, switch_off, within
from nightwiki.ledger.statements import delete_in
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
    gone, thinned = [], []
    for entry in list_entries(connection, [scope]):
        left = tuple(each for each in entry.evidence if each.session not in names)
        if left != entry.evidence and (with_rules or entry.kind == "episode"):
            # Its words are those of its first evidence.
            kept = left and replace(
                entry, evidence=left, text=entry.text if left[0] == entry.evidence[0] else left[0].quote
            )
            thinned.append(kept) if kept else gone.append(entry)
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
    for grant in list_grants(connection):
        if _is_banned(bans, grant.identity.user):
            revoke_token(connection, grant.id)
    askers = connection.scalars(sa.select(schema.retrievals.c.owner).distinct())
    for scope in sorted({*all_scopes(connection), *(Scope("user", name) for name in askers)}):
        if scope.kind == "user" and _is_banned(bans, scope.owner):
            erase_scope(connection, scope)
            switch_off(connection, scope, False)
            continue
        for table in _TABLES:
            for row in connection.execute(table.select().where(within(table, [scope]))).mappings().all():
                texts = {column: json.loads(row[column]) for column in ("body", "summary") if row.get(column)}
                redacted = {column: bans.redact(text, _LONG_AGO) for column, text in texts.items()}
                if redacted != texts:
                    values: dict[str, object] = {column: json.dumps(text) for column, text in redacted.items()}
                    revision = revise(connection, scope)
                    values |= {"revision": revision} if table is schema.sessions else {}
                    connection.execute(
                        table.update().where(*(key == row[key.name] for key in table.primary_key)).values(values)
                    )


def _is_banned(bans: Bans, name: str) -> bool:
    return bool(bans.redact(name, FOR_EVER) == FORGOTTEN)
