"""The ledger in PostgreSQL, in a schema of its own beside Dagster's tables."""

import hashlib
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg2
import psycopg2.errors
import sqlalchemy as sa

from nightwiki.errors import NightwikiError
from nightwiki.ledger.address import parse_address, shown
from nightwiki.ledger.database import BUSY_SECONDS, LOCK_HOURS, Ledger, waited_too_long

SCHEMA = "nightwiki_ledger"
"""Not `nightwiki`: a schema that bears the user's name comes first in their search path, and Dagster would move in."""

_SESSION = {
    "search_path": SCHEMA,
    "lock_timeout": f"{BUSY_SECONDS}s",
    "statement_timeout": "0",
    "idle_session_timeout": "0",
    "idle_in_transaction_session_timeout": "0",
    "jit": "off",
    # So that the server frees the locks of a machine that has vanished.
    "tcp_keepalives_idle": "60",
    "tcp_keepalives_interval": "10",
    "tcp_keepalives_count": "6",
}
_NOT_OUR_BUG = (
    psycopg2.OperationalError,
    psycopg2.InterfaceError,
    psycopg2.errors.InsufficientPrivilege,
    psycopg2.errors.ReadOnlySqlTransaction,
)


class _Held(threading.local):
    """The connection that holds each of this thread's locks, by ledger and purpose."""

    def __init__(self) -> None:
        self.locks: dict[tuple[sa.URL, str], sa.Connection] = {}


_held = _Held()


class PostgresLedger(Ledger):
    def __init__(self, address: str) -> None:
        self.url = parse_address(address)
        self.name = shown(self.url)
        self.engine = sa.create_engine(
            self.url,
            isolation_level="READ COMMITTED",
            pool_pre_ping=True,
            max_overflow=-1,
            hide_parameters=True,
            # Row by row as on SQLite, so that an upsert may name a key twice, but many rows to a round trip.
            use_insertmanyvalues=False,
            executemany_mode="values_plus_batch",
            executemany_batch_page_size=500,
        )
        sa.event.listen(self.engine, "connect", _configure, insert=True)

    @contextmanager
    def read(self) -> Iterator[sa.Connection]:
        with self._explaining(), self.engine.connect() as connection:
            yield connection.execution_options(isolation_level="REPEATABLE READ")

    @contextmanager
    def write(self) -> Iterator[sa.Connection]:
        with self._explaining(), self.engine.begin() as connection:
            # One writer at a time: what it reads stays true, and sequences are committed in their order.
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_key('write')})")
            for (url, _), holder in _held.locks.items():
                if url == self.url:
                    self._require_alive(holder)
            yield connection

    @contextmanager
    def lock(self, purpose: str) -> Iterator[None]:
        if (self.url, purpose) in _held.locks:
            yield
            return
        with self._explaining():
            holder = self.engine.connect().execution_options(isolation_level="AUTOCOMMIT")
        try:
            with self._explaining():
                _acquire(holder, purpose)
            _held.locks[self.url, purpose] = holder
            # A holder that lost its connection may be in its last transaction. What we read must come after it.
            with self.write():
                pass
            yield
        finally:
            _held.locks.pop((self.url, purpose), None)
            holder.invalidate()  # ending the session frees the lock, and cannot fail
            holder.close()

    def damage(self) -> str | None:
        with self.write() as connection:
            connection.exec_driver_sql("DELETE FROM marks WHERE false")
            query = "SELECT indexrelid::regclass FROM pg_index WHERE NOT indisvalid AND pg_table_is_visible(indrelid)"
            index = connection.exec_driver_sql(query).scalar()
        return f"the index {index} is invalid" if index else None

    def _require_alive(self, holder: sa.Connection) -> None:
        """After a restart or a failover the pool reconnects, but the lock may be someone else's by then."""
        try:
            holder.exec_driver_sql("SELECT 1")
        except sa.exc.SQLAlchemyError:
            raise self._unusable("the connection that held this run's lock was lost") from None

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (sa.exc.DBAPIError, psycopg2.Error) as error:
            cause = error.orig if isinstance(error, sa.exc.DBAPIError) else error
            # A mistake in the URL's options has no code, as it never reaches the server.
            if not isinstance(cause, _NOT_OUR_BUG) and getattr(cause, "pgcode", None):
                raise
            said = str(cause).strip().partition("\n")[0].rstrip(".")
            raise self._unusable(said) from None

    def _unusable(self, reason: str) -> NightwikiError:
        return NightwikiError(f"The database {self.name} cannot be used: {reason}. What was stored stays.")


def _configure(connection: Any, _: Any) -> None:
    given = "unnest(%s::text[], %s::text[]) AS given(name, value)"
    with connection, connection.cursor() as cursor:
        # The join leaves out what an older server does not know.
        query = f"SELECT set_config(name, value, false) FROM {given} JOIN pg_settings USING (name)"
        cursor.execute(query, (list(_SESSION), list(_SESSION.values())))


def _acquire(holder: sa.Connection, purpose: str) -> None:
    # In short waits: Ctrl-C does not interrupt a statement, and a long one would hold back vacuuming.
    holder.exec_driver_sql("SET lock_timeout = '1s'")
    for _ in range(LOCK_HOURS * 3600):
        try:
            holder.exec_driver_sql(f"SELECT pg_advisory_lock({_key(f'lock {purpose}')})")
        except sa.exc.OperationalError as error:
            if not isinstance(error.orig, psycopg2.errors.LockNotAvailable):
                raise
        else:
            return
    raise waited_too_long(purpose)


def _key(name: str) -> int:
    return int.from_bytes(hashlib.blake2b(f"nightwiki {name}".encode(), digest_size=7).digest())
