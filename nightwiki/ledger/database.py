"""Opening the ledger, its transactions and its lease."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import sqlalchemy as sa

from nightwiki.errors import NightwikiError
from nightwiki.ledger.migrations import bring_up_to_date

BUSY_SECONDS = 300
LEASE_SECONDS = 6 * 3600


@dataclass(frozen=True)
class Ledger:
    engine: sa.Engine
    path: Path

    @classmethod
    def open(cls, path: Path) -> Self:
        engine = sa.create_engine(sa.URL.create("sqlite", database=str(path)), connect_args={"timeout": BUSY_SECONDS})
        sa.event.listen(engine, "connect", _configure)
        sa.event.listen(engine, "begin", _begin)
        ledger = cls(engine, path)
        try:
            bring_up_to_date(ledger)
        except sa.exc.DatabaseError as error:
            raise NightwikiError(f"The ledger {path} cannot be opened: {error.orig}") from None
        return ledger

    @contextmanager
    def read(self) -> Iterator[sa.Connection]:
        """One consistent view, which blocks no writer."""
        with self.engine.connect() as connection:
            yield connection

    @contextmanager
    def write(self) -> Iterator[sa.Connection]:
        """One transaction, committed when the block ends without an error."""
        with self.engine.connect().execution_options(writing=True) as connection, connection.begin():
            yield connection

    @contextmanager
    def lease(self) -> Iterator[None]:
        """Held by whatever writes facts or the wiki. The system frees it when its process dies."""
        import filelock

        lock = filelock.FileLock(self.path.with_name("ledger.lease"), timeout=LEASE_SECONDS, is_singleton=True)
        try:
            lock.acquire()
        except filelock.Timeout:
            raise NightwikiError("Another nightwiki process has been updating this home for six hours.") from None
        try:
            yield
        finally:
            lock.release()


def _configure(connection: sqlite3.Connection, _: Any) -> None:
    connection.isolation_level = None  # `_begin` opens transactions, so that reads and DDL are inside them too
    for pragma in ("journal_mode = WAL", "synchronous = NORMAL", "secure_delete = ON", "cache_size = -65536"):
        connection.execute(f"PRAGMA {pragma}")


def _begin(connection: sa.Connection) -> None:
    # A writer that starts as a reader fails at once when another has written in between.
    connection.exec_driver_sql("BEGIN IMMEDIATE" if connection.get_execution_options().get("writing") else "BEGIN")
