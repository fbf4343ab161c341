"""A long history made cheaply: a finished ledger is copied within itself, each copy under its own names and ids.

Tables, indexes and the wiki get their full size without a model reading anything. The copies' vectors are rotated, so
a new claim has fewer near neighbours among them than it would have in a history that was read.
"""

import re
import sqlite3
from contextlib import closing

TABLES = (
    *("records", "versions", "aliases", "authors", "readings", "rejections", "mentions", "search_entries"),
    *("claims", "links", "vectors", "facts", "anchors", "conflicts", "changes", "registry"),
)
_TOKEN = re.compile(r"[A-Za-z0-9]{2,}")
_ID = re.compile(r"[FC]\d+")
_NAMED = re.compile(r"r\d+|[qvl]?[0-9a-f]{16,}")
_LOWER, _UPPER, _DIGITS = "\x01", "\x02", "\x03"
_IDS_A_COPY = 100_000


def multiply(ledger, workspace, times):
    """Leaves the copies' pages waiting for the next run."""
    names = [*workspace.words, *(project.name for project in workspace.projects), *" ".join(workspace.people).split()]
    coined = {name.lower() for name in names}

    def marked(found):
        token = found[0]
        if token.lower() in coined or _NAMED.fullmatch(token):
            return token + (_UPPER if token.isupper() else _LOWER)
        return f"{token[0]}{_DIGITS}{token[1:]:0>5}" if _ID.fullmatch(token) else token

    with closing(sqlite3.connect(ledger)) as database, database:
        database.execute("PRAGMA cache_size = -500000")
        for table in TABLES:
            about = database.execute(f"PRAGMA table_info({table})")
            columns = [
                name
                for _, name, kind, _, _, key in about
                if not (key and name in ("id", "sequence") and kind == "INTEGER")
            ]
            listed = ", ".join(f'"{name}"' for name in columns)
            rows = [
                [_TOKEN.sub(marked, cell) if isinstance(cell, str) else cell for cell in row]
                for row in database.execute(f"SELECT {listed} FROM {table}")
            ]
            for copy in range(1, times):
                copied = ([_renamed(cell, copy) for cell in row] for row in rows)
                if table == "registry":
                    copied = ([prefix, number + copy * _IDS_A_COPY, to] for prefix, number, to in copied)
                database.executemany(
                    f"INSERT OR IGNORE INTO {table} ({listed}) VALUES ({', '.join('?' * len(columns))})", copied
                )
        database.execute(
            "INSERT OR IGNORE INTO work (step, key, cause) SELECT DISTINCT 'page', 'subject:' || subject, 'source' "
            "FROM facts"
        )


def _renamed(cell, copy):
    if isinstance(cell, bytes):
        return cell[copy:] + cell[:copy]
    if not isinstance(cell, str):
        return cell
    ending = "".join("bdfgkmptvz"[int(digit)] + "o" for digit in str(copy))
    return cell.replace(_LOWER, ending).replace(_UPPER, ending.upper()).replace(_DIGITS, str(copy))
