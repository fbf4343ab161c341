"""Giving a session the name that it had at the last import.

Most transcripts have no id, files are renamed and copied, and the same request opens many sessions. So a name is a hash
of how the session opens, with a number. It is the stored session of that opening which it continues, or else a new one.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, takewhile

from connectors.transcripts.found import Found
from nightwiki.ledger.database import Ledger
from nightwiki.ledger.forgotten import load_bans
from nightwiki.ledger.sessions import episode_id, load_episodes
from nightwiki.memory.episodes import storable
from nightwiki.model.fingerprint import fingerprint
from nightwiki.model.scope import Scope
from nightwiki.model.session import Session, Turn

AT_ONCE = 20
"""Numbers are tried until so many in a row are free, since a forgotten session leaves a gap."""

Course = list[tuple[int, int | None]]
"""A hash of each paragraph and call, and of the call's result once it has one. A last turn can still grow."""


@dataclass
class Namer:
    ledger: Ledger
    scope: Scope
    _known: dict[str, dict[str, Course]] = field(default_factory=dict)
    _given: set[str] = field(default_factory=set)

    def session(self, found: Found) -> Session | None:
        """None for an earlier copy of what is stored."""
        opening = fingerprint(found.identity, next((turn.text for turn in found.turns if turn.role == "user"), ""))
        with self.ledger.read() as connection:
            bans = load_bans(connection)
        course = _course(storable(Session(opening, found.at, found.turns), self.scope, bans).turns)
        if opening not in self._known:
            self._known[opening] = dict(self._stored(opening))
        known = self._known[opening]
        shared = {name: _shared(course, other) for name, other in known.items()}
        fitting = [name for name in known if shared[name] == min(len(course), len(known[name]))]
        if not fitting and found.revised:
            fitting = [name for name in known if name not in self._given]
        free = (name for number in count(1) if (name := f"{opening}-{number}") not in known)
        name = max(fitting, key=shared.__getitem__) if fitting else next(free)
        self._given.add(name)
        if shared.get(name) == len(course) and _extent(course) < _extent(known[name]):
            return None
        known[name] = course
        return Session(name, found.at, found.turns)

    def _stored(self, opening: str) -> Iterator[tuple[str, Course]]:
        for start in count(1, AT_ONCE):
            ids = [episode_id(self.scope, f"{opening}-{number}") for number in range(start, start + AT_ONCE)]
            with self.ledger.read() as connection:
                episodes = load_episodes(connection, [self.scope], ids)
            if not episodes:
                return
            sessions = (episodes[each].session for each in ids if each in episodes)
            yield from ((session.name, _course(session.turns)) for session in sessions)


def _course(turns: Sequence[Turn]) -> Course:
    course: Course = []
    for turn in turns:
        course += [(hash((turn.role, paragraph)), None) for paragraph in turn.text.split("\n\n") if paragraph]
        course += [
            (hash((step.tool, step.arguments)), hash(step.result) if step.result else None) for step in turn.steps
        ]
    return course


def _shared(a: Course, b: Course) -> int:
    agreeing = (x[0] == y[0] and (x[1] == y[1] or None in (x[1], y[1])) for x, y in zip(a, b, strict=False))
    return sum(takewhile(bool, agreeing))


def _extent(course: Course) -> tuple[int, int]:
    return len(course), sum(result is not None for _, result in course)
