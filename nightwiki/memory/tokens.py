"""A token for each identity that comes over HTTP. The ledger keeps only its hash."""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import UTC, datetime

import sqlalchemy as sa

from nightwiki.errors import UsageError
from nightwiki.home import Home
from nightwiki.ledger.bodies import from_body, to_body
from nightwiki.ledger.schema import tokens
from nightwiki.memory.access import profile_named
from nightwiki.model.identity import Identity

PREFIX = "nwk_"
_ID_LENGTH = 8


@dataclass(frozen=True, slots=True)
class Grant:
    id: str
    """Names the token without revealing it."""
    identity: Identity
    made: datetime


def issue_token(home: Home, identity: Identity) -> tuple[str, Grant]:
    profile_named(home.settings, identity.profile)
    token, now = PREFIX + secrets.token_hex(24), datetime.now(UTC)
    with home.ledger.write() as connection:
        connection.execute(tokens.insert().values(hash=_hash(token), made=now, body=to_body(identity)))
    return token, Grant(_hash(token)[:_ID_LENGTH], identity, now)


def identify(home: Home, token: str) -> Identity | None:
    with home.ledger.read() as connection:
        body = connection.scalar(sa.select(tokens.c.body).where(tokens.c.hash == _hash(token.strip())))
    return from_body(Identity, body) if body else None


def list_grants(connection: sa.Connection) -> list[Grant]:
    rows = connection.execute(tokens.select().order_by(tokens.c.made, tokens.c.hash))
    return [Grant(row.hash[:_ID_LENGTH], from_body(Identity, row.body), row.made) for row in rows]


def revoke_token(connection: sa.Connection, name: str) -> Grant:
    grant = next((each for each in list_grants(connection) if each.id == name.strip().lower()), None)
    if grant is None:
        raise UsageError("No token has that id. `nightwiki token` lists them.")
    connection.execute(tokens.delete().where(tokens.c.hash.startswith(grant.id)))
    return grant


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
