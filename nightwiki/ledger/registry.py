"""Short ids. They are never reused, and a merged one redirects."""

import re
from collections.abc import Iterator
from itertools import count
from typing import Literal

import sqlalchemy as sa

from nightwiki.ledger.schema import registry
from nightwiki.ledger.statements import insert

_ID = re.compile(r"([FC])([1-9]\d{0,8})")


class Issuer:
    """Hands out ids within one transaction, under the lease."""

    def __init__(self, connection: sa.Connection, prefix: Literal["F", "C"]) -> None:
        self.connection, self.prefix = connection, prefix
        last = connection.scalar(sa.select(sa.func.max(registry.c.number)).where(registry.c.prefix == prefix))
        self._numbers: Iterator[int] = count((last or 0) + 1)
        self._issued: list[int] = []

    def issue(self) -> str:
        self._issued.append(next(self._numbers))
        return f"{self.prefix}{self._issued[-1]}"

    def save(self) -> None:
        insert(self.connection, registry, [{"prefix": self.prefix, "number": number} for number in self._issued])
        self._issued = []


def is_id(name: str) -> bool:
    return bool(_ID.fullmatch(name))


def redirect(connection: sa.Connection, old: str, new: str) -> None:
    connection.execute(registry.update().where(_row(old)).values(redirect=new))


def follow(connection: sa.Connection, name: str) -> str | None:
    """What an id stands for now, or None if it was never issued."""
    name = name.strip().upper()
    while is_id(name) and (row := connection.execute(sa.select(registry.c.redirect).where(_row(name))).first()):
        if row.redirect is None:
            return name
        name = row.redirect
    return None


def _row(name: str) -> sa.ColumnElement[bool]:
    return (registry.c.prefix == name[0]) & (registry.c.number == int(name[1:]))
