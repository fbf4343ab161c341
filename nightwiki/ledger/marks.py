"""Small named values: which reader made the claims, how far the wiki and the digest have come."""

import sqlalchemy as sa

from nightwiki.ledger.schema import marks
from nightwiki.ledger.statements import upsert


def get_mark(connection: sa.Connection, name: str) -> str | None:
    value: str | None = connection.scalar(sa.select(marks.c.value).where(marks.c.name == name))
    return value


def set_mark(connection: sa.Connection, name: str, value: str) -> None:
    upsert(connection, marks, [{"name": name, "value": value}])
