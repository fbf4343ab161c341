"""Storing sessions. The night reads them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import takewhile

import sqlalchemy as sa

from nightwiki.home import Home
from nightwiki.ledger.forgotten import load_bans
from nightwiki.ledger.scopes import standing_of
from nightwiki.ledger.sessions import Episode, episode_id, load_episodes, save_episode, was_deleted
from nightwiki.ledger.statements import batches
from nightwiki.memory.access import switched_off
from nightwiki.memory.tools import TOOLS
from nightwiki.model.bans import Bans
from nightwiki.model.cleaning import clean_text
from nightwiki.model.entry import ENTRY_ID
from nightwiki.model.scope import Scope
from nightwiki.model.session import Session, Step, Turn

AT_ONCE = 50
_OWN_TOOL = re.compile(rf"nightwiki|(?:\A|__|[./:-])(?:{'|'.join(TOOLS)})\Z")
_OWN_ANSWER = re.compile(rf"\b{ENTRY_ID.pattern}\b|# Memory of ")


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


def record_session(connection: sa.Connection, scope: Scope, session: Session) -> str:
    """Unlike an import, which has the whole transcript, it only ever adds. Gives its id."""
    session, name = storable(session, scope, load_bans(connection)), episode_id(scope, session.name)
    if before := load_episodes(connection, [scope], [name]).get(name):
        session = replace(session, turns=continued(before.session.turns, session.turns))
    store_session(connection, scope, session)
    return name


def store_session(connection: sa.Connection, scope: Scope, session: Session, record: str | None = None) -> Stored:
    session = storable(session, scope, load_bans(connection))
    name = episode_id(scope, session.name)
    before = load_episodes(connection, [scope], [name]).get(name)
    if before is None and record is None and was_deleted(connection, name):
        return Stored(unchanged=1)
    if before is None:
        save_episode(connection, Episode(name, scope, session, record=record))
        return Stored(new=1)
    old = before.session
    ending = old.ending if session.ending == "unknown" else session.ending
    shared = _shared(old.turns, session.turns)
    # An earlier copy of a transcript must not cut the later one short.
    if shared == len(session.turns) and (ending, record) == (old.ending, before.record):
        return Stored(unchanged=1)
    grown = replace(
        old if shared == len(session.turns) else replace(session, at=max(old.at, session.at)), ending=ending
    )
    turns_read = before.turns_read if grown.turns == old.turns else min(before.turns_read, shared)
    save_episode(connection, Episode(name, scope, grown, before.summary, turns_read=turns_read, record=record))
    return Stored(grown=1)


def continued(old: tuple[Turn, ...], new: tuple[Turn, ...]) -> tuple[Turn, ...]:
    """Agents trim their history, so what they record later may lack the start or the middle. No turn is dropped."""
    shared = _shared(old, new)
    if shared >= len(old) - (old[-1].role == "assistant") > 0:
        return new if shared < len(new) else old
    rest = new[shared:]
    if any(old[start : start + len(rest)] == rest for start in range(len(old))):
        return old
    overlap = max((size for size in range(1, len(rest)) if old[-size:] == rest[:size]), default=0)
    return old + rest[overlap:]


def storable(session: Session, scope: Scope, bans: Bans) -> Session:
    """Without secrets or forgotten names, and where others can read it, without what its user's memory told it."""

    def clean(text: str) -> str:
        return str(bans.redact(clean_text(text), session.at))

    def step(each: Step) -> Step:
        if scope.kind != "user" and (_OWN_TOOL.search(each.tool) or _OWN_ANSWER.search(each.result)):
            return Step(clean(each.tool), failed=each.failed)
        return Step(clean(each.tool), clean(each.arguments), clean(each.result), each.failed)

    turns = tuple(replace(turn, text=clean(turn.text), steps=tuple(map(step, turn.steps))) for turn in session.turns)
    return replace(session, name=clean_text(session.name), turns=turns)


def _shared(old: tuple[Turn, ...], new: tuple[Turn, ...]) -> int:
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(old, new, strict=False))))
