"""Digests that reached Slack while the wiki could not be written. They wait here for the next delivery."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date

import sqlalchemy as sa

from nightwiki.ledger.bodies import from_body, to_body
from nightwiki.ledger.marks import get_mark, set_mark

_MARK = "unarchived digests"


@dataclass(frozen=True, slots=True)
class Unarchived:
    day: date
    markdown: str
    records: tuple[str, ...]
    """The keys of the records that it quotes."""


def load_unarchived(connection: sa.Connection) -> list[Unarchived]:
    return from_body(list[Unarchived], get_mark(connection, _MARK) or "[]")


def add_unarchived(connection: sa.Connection, digest: Unarchived) -> None:
    _save(connection, [*load_unarchived(connection), digest])


def remove_unarchived(connection: sa.Connection, digest: Unarchived) -> None:
    _save(connection, [each for each in load_unarchived(connection) if each != digest])


def erase_unarchived(connection: sa.Connection, keys: Collection[str]) -> None:
    """Drop those that quote any of these records."""
    for digest in load_unarchived(connection):
        if not set(digest.records).isdisjoint(keys):
            remove_unarchived(connection, digest)


def _save(connection: sa.Connection, digests: list[Unarchived]) -> None:
    set_mark(connection, _MARK, to_body(digests, list[Unarchived]))
