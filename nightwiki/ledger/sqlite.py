"""The ledger in a SQLite file."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote_plus

import sqlalchemy as sa

from nightwiki.ledger.database import BUSY_SECONDS, LOCK_HOURS, Ledger, waited_too_long


class SqliteLedger(Ledger):
    def __init__(self, path: Path) -> None:
        self.path, self.name = path, str(path)
        url = sa.URL.create("sqlite", database=str(path))
        self.engine = sa.create_engine(url, connect_args={"timeout": BUSY_SECONDS}, hide_parameters=True)
        sa.event.listen(self.engine, "connect", _configure)
        sa.event.listen(self.engine, "begin", _begin)

    @contextmanager
    def read(self) -> Iterator[sa.Connection]:
        with self.engine.connect() as connection:
            yield connection

    @contextmanager
    def write(self) -> Iterator[sa.Connection]:
        with self.engine.connect().execution_options(writing=True) as connection, connection.begin():
            yield connection

    @contextmanager
    def lock(self, purpose: str) -> Iterator[None]:
        import filelock

        folder = self.path.with_name(".locks")
        folder.mkdir(exist_ok=True)
        lock = filelock.FileLock(folder / quote_plus(purpose), timeout=LOCK_HOURS * 3600, is_singleton=True)
        try:
            lock.acquire()
        except filelock.Timeout:
            raise waited_too_long(purpose) from None
        try:
            yield
        finally:
            lock.release()

    def damage(self) -> str | None:
        with self.write() as connection:
            verdict = str(connection.exec_driver_sql("PRAGMA quick_check(1)").scalar())
        return None if verdict == "ok" else verdict


def _configure(connection: sqlite3.Connection, _: Any) -> None:
    connection.isolation_level = None  # `_begin` opens transactions, so that reads and DDL are inside them too
    _log_ahead(connection)
    for pragma in ("synchronous = NORMAL", "secure_delete = ON", "cache_size = -65536"):
        connection.execute(f"PRAGMA {pragma}")


def _log_ahead(connection: sqlite3.Connection) -> None:
    # When two processes make the file at once, SQLite refuses one of them here without waiting.
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
        else:
            return


def _begin(connection: sa.Connection) -> None:
    # A writer that starts as a reader fails at once when another has written in between.
    connection.exec_driver_sql("BEGIN IMMEDIATE" if connection.get_execution_options().get("writing") else "BEGIN")
