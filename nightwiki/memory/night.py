"""Memory's part of a night. With nothing new, no model is loaded."""

from collections.abc import Callable
from datetime import date, datetime, time
from functools import cache

import sqlalchemy as sa

from nightwiki.home import Home
from nightwiki.ledger import schema
from nightwiki.ledger.scopes import all_scopes, within
from nightwiki.ledger.statements import batches
from nightwiki.ledger.versions import load_latest
from nightwiki.lessons.reader import SessionReader
from nightwiki.memory.ageing import age_scope, drop_passing
from nightwiki.memory.erasing import erase_sessions
from nightwiki.model.scope import TEAM, Scope
from nightwiki.model.session import Session
from nightwiki.updating.progress import Outcome

Opener = Callable[[Home, date], SessionReader]


def open_session_reader(home: Home, night: date) -> SessionReader:
    if home.settings.model:
        from nightwiki.lessons.remote.reader import open_model_reader

        return open_model_reader(home, home.settings.model, night)
    from nightwiki.lessons.local.reader import LocalSessionReader
    from nightwiki.reading.embedding import embedder

    return LocalSessionReader(embedder(home.embeddings))


def update_memory(home: Home, night: date, opener: Opener = open_session_reader) -> Outcome:
    outcome, reader = Outcome(), cache(lambda: opener(home, night))
    now = datetime.now(home.settings.zone)
    if night != now.date():  # a replay has its own clock
        now = datetime.combine(night, time(), home.settings.zone)
    with home.ledger.lease():
        with home.ledger.write() as connection:
            follow_records(connection)
            drop_passing(connection, home.settings.memory, now)
            scopes = all_scopes(connection)
        for scope, standing in scopes.items():
            # One scope at a time, so that no request to a model holds two users' text.
            _update_scope(home, scope, now, None if standing.off else reader, outcome)
    outcome.counts = +outcome.counts
    return outcome


def follow_records(connection: sa.Connection) -> None:
    """A record of the kind `session` is one of the team's sessions, for as long as the record lives."""
    records, sessions = schema.records.c, schema.sessions.c
    query = sa.select(records.key, records.version).where(records.kind == "session", records.state == "live")
    live = {f"{version} {key}": key for key, version in connection.execute(query)}
    kept = connection.execute(sa.select(sessions.record, sessions.id).where(sessions.record.is_not(None))).all()
    stored = {record: name for record, name in kept}
    if live.keys() == stored.keys():
        return
    from nightwiki.memory.episodes import store_session
    from nightwiki.transcripts import turns_in_text

    keys = set(live.values())
    gone = {name for record, name in stored.items() if record.partition(" ")[2] not in keys}
    erase_sessions(connection, TEAM, gone, with_rules=True)
    for batch in batches(sorted(live.keys() - stored.keys()), 50):
        loaded = load_latest(connection, [live[version] for version in batch])
        for version in batch:
            record = loaded[live[version]]
            store_session(connection, TEAM, Session(record.key, record.at, turns_in_text(record.text)), version)


def _update_scope(
    home: Home, scope: Scope, now: datetime, reader: Callable[[], SessionReader] | None, outcome: Outcome
) -> None:
    from nightwiki.memory.consolidating import consolidate
    from nightwiki.memory.distilling import distil_skills
    from nightwiki.memory.summarising import read_sessions, unread_sessions

    with home.ledger.read() as connection:
        unread = unread_sessions(connection, scope)
    if reader and unread:
        read_sessions(home, scope, unread, reader(), outcome)
    with home.ledger.read() as connection:
        unsettled = connection.scalar(
            sa.select(sa.exists().where(within(schema.entries, [scope]), ~schema.entries.c.settled))
        )
    if reader and unsettled:
        consolidate(home, scope, reader(), now, outcome)
    with home.ledger.write() as connection:
        outcome.counts["entries expired or archived"] += age_scope(connection, scope, home.settings.memory, now)
        outcome.counts["skill versions"] += distil_skills(connection, scope, now.date(), now)
