"""Storing sessions. The night reads them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import takewhile

import sqlalchemy as sa

from nightwiki.home import Home
from nightwiki.ledger.forgotten import load_bans
from nightwiki.ledger.scopes import standing_of
from nightwiki.ledger.sessions import Episode, episode_id, load_episodes, save_episode
from nightwiki.ledger.statements import batches
from nightwiki.memory.access import switched_off
from nightwiki.model.bans import Bans
from nightwiki.model.cleaning import clean_text
from nightwiki.model.scope import Scope
from nightwiki.model.session import Session, Step, Turn

AT_ONCE = 50


@dataclass(frozen=True, slots=True)
class Stored:
    new: int = 0
    grown: int = 0
    unchanged: int = 0

    def __add__(self, other: "Stored") -> "Stored":
        return Stored(self.new + other.new, self.grown + other.grown, self.unchanged + other.unchanged)


def store_sessions(home: Home, scope: Scope, sessions: Iterable[Session]) -> Stored:
    stored = Stored()
    for batch in batches(sessions, AT_ONCE):
        with home.ledger.write() as connection:
            if standing_of(connection, scope).off:
                raise switched_off(scope.owner)
            stored = sum((store_session(connection, scope, session) for session in batch), stored)
    return stored


def store_session(connection: sa.Connection, scope: Scope, session: Session, record: str | None = None) -> Stored:
    session = storable(session, load_bans(connection))
    name = episode_id(scope, session.name)
    before = load_episodes(connection, [scope], [name]).get(name)
    if before is None:
        save_episode(connection, Episode(name, scope, session, record=record))
        return Stored(new=1)
    old = before.session
    ending = old.ending if session.ending == "unknown" else session.ending
    shared = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(old.turns, session.turns, strict=False))))
    # An earlier copy of a transcript must not cut the later one short.
    if shared == len(session.turns) and (ending, record) == (old.ending, before.record):
        return Stored(unchanged=1)
    grown = replace(
        old if shared == len(session.turns) else replace(session, at=max(old.at, session.at)), ending=ending
    )
    turns_read = before.turns_read if grown.turns == old.turns else min(before.turns_read, shared)
    save_episode(connection, Episode(name, scope, grown, before.summary, turns_read=turns_read, record=record))
    return Stored(grown=1)


def storable(session: Session, bans: Bans) -> Session:
    """Without secrets, or the names of people who have been forgotten."""

    def clean(text: str) -> str:
        return str(bans.redact(clean_text(text), session.at))

    def step(each: Step) -> Step:
        return Step(clean(each.tool), clean(each.arguments), clean(each.result), each.failed)

    turns = tuple(Turn(turn.role, clean(turn.text), tuple(map(step, turn.steps))) for turn in session.turns)
    return replace(session, name=clean_text(session.name), turns=turns)
