"""Bulk statements that SQLite and PostgreSQL spell alike."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, TypeVar

import sqlalchemy as sa

T = TypeVar("T")
Row = Mapping[str, Any]
MOST_PARAMETERS = 900


def batches(items: Iterable[T], size: int = MOST_PARAMETERS) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def select_in(
    connection: sa.Connection, query: sa.Select[*tuple[Any, ...]], column: sa.ColumnElement[Any], keys: Iterable[Any]
) -> Iterator[sa.Row[*tuple[Any, ...]]]:
    for batch in batches(keys):
        yield from connection.execute(query.where(column.in_(batch))).all()


def delete_in(
    connection: sa.Connection, column: sa.ColumnClause[Any], keys: Iterable[Any], *also: sa.ColumnElement[bool]
) -> None:
    assert isinstance(column.table, sa.Table)
    for batch in batches(keys):
        connection.execute(column.table.delete().where(column.in_(batch), *also))


def insert(connection: sa.Connection, table: sa.Table, rows: Sequence[Row]) -> None:
    if rows:
        connection.execute(table.insert(), rows)


def insert_missing(connection: sa.Connection, table: sa.Table, rows: Sequence[Row]) -> None:
    if rows:
        connection.execute(conflicting_insert(connection, table).on_conflict_do_nothing(), rows)


def upsert(connection: sa.Connection, table: sa.Table, rows: Sequence[Row]) -> None:
    """Insert, or overwrite the columns that `rows` name."""
    if rows:
        statement = conflicting_insert(connection, table)
        fresh = {name: statement.excluded[name] for name in rows[0] if name not in table.primary_key.columns}
        connection.execute(statement.on_conflict_do_update(index_elements=table.primary_key, set_=fresh), rows)


def conflicting_insert(connection: sa.Connection, table: sa.Table) -> Any:
    """An insert that has `ON CONFLICT`."""
    if connection.dialect.name == "postgresql":
        from sqlalchemy.dialects import postgresql

        return postgresql.insert(table)
    from sqlalchemy.dialects import sqlite

    return sqlite.insert(table)
