"""The log of what agents were given, and how each thing served them."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from datetime import datetime

import sqlalchemy as sa

from nightwiki.ledger.bodies import from_body, to_body
from nightwiki.ledger.schema import retrievals, usefulness
from nightwiki.ledger.scopes import scope_columns, within
from nightwiki.ledger.statements import select_in, upsert
from nightwiki.model.entry import Usefulness
from nightwiki.model.scope import Scope


@dataclass(frozen=True, slots=True)
class Retrieval:
    id: str
    asker: Scope
    at: datetime
    request: str
    items: tuple[str, ...]
    trigger: str = ""
    success: bool | None = None
    """None until an outcome is reported."""
    helped: tuple[str, ...] = ()
    misled: tuple[str, ...] = ()
    note: str = ""


def save_retrieval(connection: sa.Connection, retrieval: Retrieval) -> None:
    row = {"id": retrieval.id, **scope_columns(retrieval.asker), "at": retrieval.at, "body": to_body(retrieval)}
    upsert(connection, retrievals, [row])


def load_retrieval(connection: sa.Connection, asker: Scope, name: str) -> Retrieval | None:
    body = connection.scalar(sa.select(retrievals.c.body).where(within(retrievals, [asker]), retrievals.c.id == name))
    return from_body(Retrieval, body) if body else None


def latest_retrievals(connection: sa.Connection, asker: Scope, most: int) -> list[Retrieval]:
    query = sa.select(retrievals.c.body).where(within(retrievals, [asker])).order_by(retrievals.c.at.desc())
    return [from_body(Retrieval, body) for body in connection.scalars(query.limit(most))]


def load_usefulness(connection: sa.Connection, items: Iterable[str]) -> dict[str, Usefulness]:
    """With a blank one for each item that has never been used."""
    found = dict.fromkeys(items, Usefulness())
    for row in select_in(connection, usefulness.select(), usefulness.c.item, list(found)):
        found[row.item] = Usefulness(row.helped, row.misled, row.flagged, row.used)
    return found


def save_usefulness(connection: sa.Connection, items: Mapping[str, Usefulness]) -> None:
    upsert(connection, usefulness, [{"item": item, **asdict(use)} for item, use in items.items()])


def flagged_items(connection: sa.Connection) -> list[str]:
    return sorted(connection.scalars(sa.select(usefulness.c.item).where(usefulness.c.flagged)))
