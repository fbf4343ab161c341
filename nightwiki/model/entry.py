"""What agents remember: entries, and the skills that are made of them."""

import re
from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal

from nightwiki.model.scope import Scope

EntryKind = Literal["fact", "episode", "rule"]
Status = Literal["current", "replaced", "merged", "done", "expired", "archived", "deleted"]
Recall = Literal["always", "time", "key", "search"]
ENTRY_ID = re.compile(r"[ME][0-9a-f]{12}")
"""An episode's begins with E, and is its session's too. None is counted up, which would tell of others' entries."""


@dataclass(frozen=True, slots=True)
class Evidence:
    quote: str
    at: datetime
    by: str = ""
    session: str | None = None
    turn: int = 0


@dataclass(frozen=True, slots=True)
class Entry:
    id: str
    scope: Scope
    kind: EntryKind
    text: str
    evidence: tuple[Evidence, ...]
    task: str = ""
    """The kind of work that it belongs to."""
    always: bool = False
    key: str = ""
    trigger: str = ""
    due: datetime | None = None
    expires: datetime | None = None
    status: Status = "current"
    ended: datetime | None = None
    successor: str | None = None
    """What replaced it, or what it was merged into."""
    corrects: str | None = None
    """The entry of which it is a deliberate new wording."""
    skill: str = ""
    """Names the entries that are about the same work."""
    setting: str = ""
    """Of an episode, how its session opens. It is matched with requests, and never shown."""
    settled: bool = False
    """Whether a night has compared it with the others."""

    @property
    def at(self) -> datetime:
        return self.said[0]

    @property
    def said(self) -> tuple[datetime, int]:
        """When it was last said, which decides what is newer."""
        return max((each.at, each.turn) for each in self.evidence)

    @property
    def recall(self) -> Recall:
        return "time" if self.due else "always" if self.always else "key" if self.key or self.trigger else "search"

    def holds(self, now: datetime) -> bool:
        return self.status == "current" and not (self.expires and self.expires <= now)


@dataclass(frozen=True, slots=True)
class Procedure:
    """One version of a skill."""

    day: date
    rules: tuple[str, ...]
    """The ids of entries, so that a rule's text lives in one place."""
    steps: tuple[str, ...] = ()
    dead_ends: tuple[str, ...] = ()
    sessions: tuple[str, ...] = ()
    """Those that the steps and dead ends come from."""


@dataclass(frozen=True, slots=True)
class Skill:
    scope: Scope
    name: str
    task: str
    versions: tuple[Procedure, ...]
    """Oldest first."""


@dataclass(frozen=True, slots=True)
class Usefulness:
    helped: int = 0
    misled: int = 0
    flagged: bool = False
    """It misled, and nobody has looked at it since."""
    used: datetime | None = None
