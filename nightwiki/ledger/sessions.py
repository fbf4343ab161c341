"""Stored sessions. Every query names the scopes that it may see."""

from collections.abc import Iterable
from dataclasses import dataclass

import sqlalchemy as sa

from nightwiki.ledger.bodies import from_body, to_body
from nightwiki.ledger.marks import get_mark, set_mark
from nightwiki.ledger.schema import sessions
from nightwiki.ledger.scopes import revise, scope_columns, within
from nightwiki.ledger.statements import select_in, upsert
from nightwiki.model.fingerprint import fingerprint
from nightwiki.model.scope import Scope
from nightwiki.model.session import Session, Summary


@dataclass(frozen=True, slots=True)
class Episode:
    """A session as a scope keeps it."""

    id: str
    scope: Scope
    session: Session
    summary: Summary | None = None
    unread: bool = True
    turns_read: int = 0
    """Lessons have been taken from so many turns."""
    failures: int = 0
    record: str | None = None


def episode_id(scope: Scope, name: str) -> str:
    return f"E{fingerprint(scope.kind, scope.owner, name)[:12]}"


def save_episode(connection: sa.Connection, episode: Episode) -> None:
    row = {
        "id": episode.id,
        **scope_columns(episode.scope),
        "revision": revise(connection, episode.scope),
        "unread": episode.unread,
        "turns_read": episode.turns_read,
        "failures": episode.failures,
        "record": episode.record,
        "summary": to_body(episode.summary) if episode.summary else None,
        "body": to_body(episode.session),
    }
    upsert(connection, sessions, [row])


def load_episodes(connection: sa.Connection, among: Iterable[Scope], ids: Iterable[str]) -> dict[str, Episode]:
    return {
        row.id: Episode(
            row.id,
            Scope(row.scope, row.owner),
            from_body(Session, row.body),
            from_body(Summary, row.summary) if row.summary else None,
            row.unread,
            row.turns_read,
            row.failures,
            row.record,
        )
        for row in select_in(connection, sessions.select().where(within(sessions, among)), sessions.c.id, ids)
    }


def episode_ids(connection: sa.Connection, among: Iterable[Scope], *which: sa.ColumnElement[bool]) -> list[str]:
    query = sa.select(sessions.c.id).where(within(sessions, among), *which)
    return list(connection.scalars(query.order_by(sessions.c.revision, sessions.c.id)))


def load_summaries(connection: sa.Connection, scope: Scope, ids: Iterable[str]) -> dict[str, Summary]:
    query = sa.select(sessions.c.id, sessions.c.summary).where(within(sessions, [scope]))
    return {name: from_body(Summary, body) for name, body in select_in(connection, query, sessions.c.id, ids) if body}


def mark_deleted(connection: sa.Connection, name: str) -> None:
    """So that importing the same folder again does not bring it back."""
    set_mark(connection, f"deleted {name}", "yes")


def was_deleted(connection: sa.Connection, name: str) -> bool:
    return get_mark(connection, f"deleted {name}") is not None
