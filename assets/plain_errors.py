"""Telling the failures that people can mend from bugs. The command line shares this, so it loads no Dagster."""

import errno
import sqlite3

import sqlalchemy as sa

from nightwiki.errors import NightwikiError

DISK_FULL = "The disk is full. Nothing that was stored is lost: make room and run the command again."


def plain_error(error: BaseException) -> NightwikiError | None:
    """The error as one message. None for a bug, which keeps its traceback."""
    if isinstance(error, sa.exc.DBAPIError) and error.orig:
        error = error.orig  # without the statement, whose parameters are people's text
    if isinstance(error, NightwikiError):
        return error
    if isinstance(error, OSError):
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            return NightwikiError(DISK_FULL)
        return NightwikiError(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    # The other subclasses of DatabaseError mean a wrong statement; the class itself means a damaged file.
    if type(error) in (sqlite3.OperationalError, sqlite3.DatabaseError):
        full = getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
        return NightwikiError(DISK_FULL if full else f"A database in the home cannot be used: {error}")
    # Dagster's storage, by name so as to import neither. The ledger explains its own failures.
    if type(error).__module__.startswith(("psycopg2", "dagster_postgres")) and not _is_wrong_statement(error):
        return NightwikiError("Dagster lost its connection to PostgreSQL. What was stored stays: run it again.")
    return None


def _is_wrong_statement(error: BaseException) -> bool:
    """By SQLSTATE class. The others are about the connection, the server's resources and its shutdown."""
    code = getattr(error, "pgcode", None)
    return bool(code) and not str(code).startswith(("08", "53", "57", "58"))
