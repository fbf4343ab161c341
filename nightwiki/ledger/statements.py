"""Bulk statements that SQLite and PostgreSQL spell alike."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from itertools import islice
from typing import Any, TypeVar

import sqlalchemy as sa

from nightwiki.ledger.columns import Instant

T = TypeVar("T")
Row = Mapping[str, Any]
MOST_PARAMETERS = 900
MANY_ROWS = 200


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
        insert_each(connection, table.insert(), rows)


def insert_missing(connection: sa.Connection, table: sa.Table, rows: Sequence[Row]) -> None:
    if rows:
        insert_each(connection, conflicting_insert(connection, table).on_conflict_do_nothing(), rows)


def upsert(connection: sa.Connection, table: sa.Table, rows: Sequence[Row]) -> None:
    """Insert, or overwrite the columns that `rows` name."""
    if rows:
        statement = conflicting_insert(connection, table)
        fresh = {name: statement.excluded[name] for name in rows[0] if name not in table.primary_key.columns}
        insert_each(connection, statement.on_conflict_do_update(index_elements=table.primary_key, set_=fresh), rows)


def insert_each(connection: sa.Connection, statement: sa.Insert, rows: Sequence[Row]) -> None:
    """The statement has no parameters but the columns that `rows` name."""
    dialect = connection.dialect
    if dialect.name != "sqlite" or len(rows) < MANY_ROWS:
        connection.execute(statement, rows)
        return
    # Binding row by row takes SQLAlchemy longer than SQLite takes to store them, so this goes column by column.
    compiled = statement.compile(dialect=dialect, column_keys=list(rows[0]), for_executemany=True)
    assert isinstance(compiled, sa.sql.compiler.SQLCompiler)
    columns = []
    for name in compiled.positiontup or ():
        kind = statement.table.c[name].type
        convert = _as_text if isinstance(kind, Instant) else kind.dialect_impl(dialect).bind_processor(dialect)
        values = [row[name] for row in rows]
        columns.append(list(map(convert, values)) if convert else values)
    connection.exec_driver_sql(compiled.string, list(zip(*columns, strict=True)))


def _as_text(moment: datetime | None) -> str | None:
    return moment.astimezone(UTC).isoformat(" ", "microseconds").removesuffix("+00:00") if moment else None


def conflicting_insert(connection: sa.Connection, table: sa.Table) -> Any:
    """An insert that has `ON CONFLICT`."""
    if connection.dialect.name == "postgresql":
        from sqlalchemy.dialects import postgresql

        return postgresql.insert(table)
    from sqlalchemy.dialects import sqlite

    return sqlite.insert(table)
