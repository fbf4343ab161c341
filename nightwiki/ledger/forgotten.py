"""The containers and people that must not come back."""

import sqlalchemy as sa

from nightwiki.ledger.schema import bans
from nightwiki.ledger.statements import upsert
from nightwiki.model.bans import Bans


def load_bans(connection: sa.Connection) -> Bans:
    return Bans({mark: until for mark, until in connection.execute(bans.select())})


def save_bans(connection: sa.Connection, added: Bans) -> None:
    known = load_bans(connection).marks
    upsert(connection, bans, [{"mark": m, "until": max(at, known.get(m, at))} for m, at in added.marks.items()])
