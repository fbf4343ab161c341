"""Backups. From either database, a backup is one SQLite file, and it can be restored into either."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from nightwiki.errors import NightwikiError, UsageError
from nightwiki.home import LEDGER, MOVED_LEDGER, Home
from nightwiki.ledger.address import DATABASE_URL
from nightwiki.ledger.copying import copy_ledger
from nightwiki.ledger.database import Ledger


def back_up(home: Home, file: Path) -> int:
    """Safe while a night runs. Gives the number of records."""
    if file.exists():
        raise UsageError(f"{file} exists, and a backup overwrites nothing.")
    if not file.parent.is_dir():
        raise UsageError(f"The folder {file.parent} does not exist.")
    with _scratch(file.parent) as draft:
        with _opened(draft) as copy:
            count = copy_ledger(home.ledger, copy)
        _make_one_file(draft)
        draft.chmod(0o600)
        with draft.open("rb") as written:
            os.fsync(written.fileno())
        draft.replace(file)
    return count


def restore(home: Home, file: Path) -> int:
    """Into an empty ledger. The file may be from an older version, and is left as it is."""
    with _scratch(home.path) as draft:
        _copy_file(file, draft)
        with _opened(draft) as backup:
            if damage := backup.damage():
                raise NightwikiError(f"{file} is damaged: {damage}")
            with home.ledger.lease():
                return copy_ledger(backup, home.ledger)


def is_own_ledger(home: Home, file: Path) -> bool:
    return file.resolve() == (home.path / LEDGER).resolve()


def move_to_postgres(home: Home) -> tuple[int, str]:
    """Gives the number of records, and where they are now. The file is set aside, so that nothing goes on using it."""
    file = home.path / LEDGER
    if home.database == file:
        raise UsageError(f"{file} is this home's ledger already. To move it to PostgreSQL, set {DATABASE_URL} first.")
    _make_one_file(file)
    with _opened(file) as source, _opened(home.database) as target, target.lease():
        count = copy_ledger(source, target)
    _make_one_file(file)
    file.replace(home.path / MOVED_LEDGER)
    return count, target.name


@contextmanager
def _scratch(folder: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix=".nightwiki-", dir=folder) as scratch:
        yield Path(scratch) / LEDGER


@contextmanager
def _opened(place: Path | str) -> Iterator[Ledger]:
    ledger = Ledger.open(place)
    try:
        yield ledger
    finally:
        ledger.engine.dispose()


def _make_one_file(file: Path) -> None:
    """Fold in the write-ahead log, which SQLite does only for a file that nobody else has open."""
    try:
        with closing(sqlite3.connect(file, timeout=0)) as connection:
            connection.execute("PRAGMA journal_mode = DELETE")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        raise NightwikiError(f"Another process has {file} open. Stop `nightwiki up` and any other first.") from None


def _copy_file(file: Path, draft: Path) -> None:
    with closing(sqlite3.connect(f"{file.resolve().as_uri()}?mode=ro", uri=True)) as source:
        try:
            source.execute("SELECT 1 FROM alembic_version, records, marks LIMIT 1")
        except sqlite3.DatabaseError as error:
            raise UsageError(f"{file} is not a backup of a ledger: {error}") from None
        with closing(sqlite3.connect(draft)) as target:
            source.backup(target)
