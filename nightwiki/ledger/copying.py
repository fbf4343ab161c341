"""Copying a whole ledger, within one kind of database or between the two."""

import hashlib
from pathlib import Path

import sqlalchemy as sa

from nightwiki.errors import NightwikiError, UsageError
from nightwiki.ledger import schema
from nightwiki.ledger.database import Ledger
from nightwiki.ledger.statements import insert

ROWS_AT_ONCE = 2000
# What a night on an empty ledger leaves behind is not worth protecting.
_KNOWLEDGE = (schema.records, schema.corrections, schema.registry, schema.scopes, schema.tokens)


def holds_knowledge(file: Path) -> bool:
    ledger = Ledger.open(file)
    try:
        with ledger.read() as connection:
            return _has_knowledge(connection)
    finally:
        ledger.engine.dispose()


def copy_ledger(source: Ledger, target: Ledger) -> int:
    """One moment of `source` into an empty `target`: all of it, checked, or none. Gives the number of records."""
    with source.read() as old, target.write() as new:
        tables = schema.metadata.sorted_tables
        if not _has_knowledge(new):
            for table in tables:
                new.execute(table.delete())
                for rows in old.execute(_in_order(table)).mappings().partitions():
                    insert(new, table, [dict(row) for row in rows])
                _carry_counter(old, new, table)
                if _contents(old, table) != _contents(new, table):
                    raise NightwikiError(f"The copy of the table {table.name} differs, so nothing was copied.")
                if _is_postgres(new):
                    new.exec_driver_sql(f'ANALYZE "{table.name}"')
        elif any(_contents(old, table) != _contents(new, table) for table in tables):  # else it was copied before
            raise UsageError(f"{target.name} already holds a ledger. Use a new home, or an empty database.")
        return new.scalar(sa.select(sa.func.count()).select_from(schema.records)) or 0


def _has_knowledge(connection: sa.Connection) -> bool:
    return any(connection.execute(table.select().limit(1)).first() for table in _KNOWLEDGE)


def _is_postgres(connection: sa.Connection) -> bool:
    return connection.dialect.name == "postgresql"


def _in_order(table: sa.Table) -> sa.Executable:
    return table.select().order_by(*table.primary_key).execution_options(yield_per=ROWS_AT_ONCE)


def _contents(connection: sa.Connection, table: sa.Table) -> bytes:
    summary = hashlib.blake2b()
    for row in connection.execute(_in_order(table)):
        summary.update(repr(tuple(row)).encode())
    return summary.digest()


def _carry_counter(old: sa.Connection, new: sa.Connection, table: sa.Table) -> None:
    """The newest changes may have been erased. Were their numbers used again, the digest would skip what bore them."""
    if (column := table.autoincrement_column) is None:
        return
    names = {"table": table.name, "column": column.name}
    sequence = "pg_get_serial_sequence(:table, :column)"
    on_sqlite = "SELECT seq FROM sqlite_sequence WHERE name = :table"
    counted = old.scalar(
        sa.text(f"SELECT pg_sequence_last_value({sequence})" if _is_postgres(old) else on_sqlite), names
    )
    if not (last := max(counted or 0, old.scalar(sa.select(sa.func.max(column))) or 0)):
        return
    if _is_postgres(new):
        new.execute(sa.text(f"SELECT setval({sequence}, :last)"), {**names, "last": last})
    elif table.dialect_options["sqlite"]["autoincrement"]:
        new.execute(sa.text("DELETE FROM sqlite_sequence WHERE name = :table"), names)
        new.execute(sa.text("INSERT INTO sqlite_sequence VALUES (:table, :last)"), {**names, "last": last})
