"""The demo's home, kept apart from everything that is the user's own."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa

from interfaces.demo.week import NIGHTS
from nightwiki.errors import UsageError
from nightwiki.home import CONFIG, Home
from nightwiki.ledger.schema import entries, records, sessions, states
from nightwiki.model.record import record_key

MARK = ".nightwiki-demo"
"""The settings and records that the demo put there, which tell its home from one that someone has taken over."""
_MADE = ("ledger.db", "ledger.db-wal", "ledger.db-shm", "wiki", "dagster")
_MEMORY = (entries, sessions, states)
_ELSEWHERE = "Name a new folder with --home."


def fresh_home(path: Path) -> Home:
    """In a new or empty folder, or in place of an earlier demo."""
    if (path / MARK).is_file():
        _clear(path)
    elif path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise UsageError(f"{path} already exists and the demo did not make it, so it was left alone. {_ELSEWHERE}")
    path.mkdir(parents=True, exist_ok=True)
    settings = Path(__file__).with_name(CONFIG).read_text(encoding="utf-8")
    lines = (json.loads(line) for file in NIGHTS.values() for line in file.read_bytes().splitlines())
    keys = sorted({record_key(line["source"], "", line["id"]) for line in lines})
    (path / MARK).write_text(json.dumps({"settings": settings, "records": keys}), encoding="utf-8")
    (path / CONFIG).write_text(settings, encoding="utf-8")
    return Home.open(path)


@contextmanager
def without_secrets() -> Iterator[None]:
    """Each run opens the home anew and reads the environment, so they have to leave the environment itself."""
    hidden = {name: os.environ.pop(name) for name in list(os.environ) if _is_secret(name.upper())}
    try:
        yield
    finally:
        os.environ.update(hidden)


def _is_secret(name: str) -> bool:
    return name.startswith(("NIGHTWIKI_", "DAGSTER_")) or name.endswith(("_TOKEN", "_API_KEY", "_CREDENTIALS"))


def _clear(path: Path) -> None:
    if _is_taken_over(path):
        raise UsageError(
            f"{path} now has settings, records or memories of your own, so it was left alone. {_ELSEWHERE}"
        )
    for made in (path / name for name in _MADE):
        if made.is_dir() and not made.is_symlink():
            shutil.rmtree(made)
        else:
            made.unlink(missing_ok=True)


def _is_taken_over(path: Path) -> bool:
    if not (path / CONFIG).is_file():
        return False
    try:
        mark = json.loads((path / MARK).read_bytes())
        ours, changed = set(mark["records"]), (path / CONFIG).read_text(encoding="utf-8") != mark["settings"]
    except (ValueError, KeyError, TypeError):
        return True
    if changed or (path / ".env").exists():
        return True
    ledger = Home.open(path).ledger
    try:
        with ledger.read() as connection:
            remembered = any(connection.scalar(sa.select(table.select().exists())) for table in _MEMORY)
            return remembered or not ours.issuperset(connection.scalars(sa.select(records.c.key)))
    finally:
        ledger.engine.dispose()
