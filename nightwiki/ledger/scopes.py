"""The scopes that hold agents' memory: which are switched off, and whose pages are behind."""

from collections.abc import Iterable
from dataclasses import dataclass

import sqlalchemy as sa

from nightwiki.ledger.schema import entries, scopes, sessions, skills, states
from nightwiki.ledger.statements import insert_missing
from nightwiki.model.scope import Scope


@dataclass(frozen=True, slots=True)
class Standing:
    off: bool = False
    revision: int = 0
    published: int = 0


def within(table: sa.Table, among: Iterable[Scope]) -> sa.ColumnElement[bool]:
    return sa.or_(sa.false(), *((table.c.scope == each.kind) & (table.c.owner == each.owner) for each in among))


def scope_columns(scope: Scope) -> dict[str, str]:
    return {"scope": scope.kind, "owner": scope.owner}


def all_scopes(connection: sa.Connection) -> dict[Scope, Standing]:
    rows = connection.execute(scopes.select().order_by(scopes.c.scope, scopes.c.owner))
    return {Scope(row.scope, row.owner): Standing(row.off, row.revision, row.published) for row in rows}


def standing_of(connection: sa.Connection, scope: Scope) -> Standing:
    row = connection.execute(scopes.select().where(within(scopes, [scope]))).first()
    return Standing(row.off, row.revision, row.published) if row else Standing()


def revise(connection: sa.Connection, scope: Scope) -> int:
    """Note that the scope has changed. Gives its new revision."""
    _change(connection, scope, revision=scopes.c.revision + 1)
    return standing_of(connection, scope).revision


def mark_published(connection: sa.Connection, scope: Scope, revision: int) -> None:
    """A scope that holds nothing is then dropped, so that not even its owner's name is left."""
    _change(connection, scope, published=revision)
    empty = (~sa.exists().where(within(table, [scope])) for table in (sessions, entries, skills, states))
    connection.execute(
        scopes.delete().where(within(scopes, [scope]), scopes.c.revision == revision, ~scopes.c.off, *empty)
    )


def switch_off(connection: sa.Connection, scope: Scope, off: bool) -> None:
    _change(connection, scope, off=off)


def _change(connection: sa.Connection, scope: Scope, **values: object) -> None:
    insert_missing(connection, scopes, [{**scope_columns(scope), "off": False, "revision": 0, "published": 0}])
    connection.execute(scopes.update().where(within(scopes, [scope])).values(values))
