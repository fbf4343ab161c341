"""A session: an agent's transcript, and what a reader makes of it."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

Ending = Literal["success", "failure", "unknown"]


@dataclass(frozen=True, slots=True)
class Step:
    """One call of a tool."""

    tool: str
    arguments: str = ""
    """JSON, as the agent gave it."""
    result: str = ""
    failed: bool = False


@dataclass(frozen=True, slots=True)
class Turn:
    role: Literal["user", "assistant"]
    text: str = ""
    """A user's turn holds only what the person wrote: no tool result, and nothing that their client added."""
    steps: tuple[Step, ...] = ()
    at: datetime | None = field(default=None, compare=False)
    """Of a user's turn, where the transcript has it."""


@dataclass(frozen=True, slots=True)
class Session:
    name: str
    """Its source's id for it. The same name again is the same session, grown or unchanged."""
    at: datetime
    turns: tuple[Turn, ...]
    ending: Ending = "unknown"
    """As its recorder reported it."""


@dataclass(frozen=True, slots=True)
class Lesson:
    """Something that the user wants done next time too."""

    turn: int
    """The index of the user's turn that says so."""
    quote: str
    """Verbatim from that turn."""
    text: str
    """The instruction, clear without the session."""
    task: str = ""
    """A request for the kind of work that it holds for. Empty if it holds for all work."""
    trigger: str = ""
    """The moment at which it matters, such as `before_deploy`."""


@dataclass(frozen=True, slots=True)
class Summary:
    task: str
    """What the user asked for, in one line."""
    ending: Ending = "unknown"
    worked: tuple[str, ...] = ()
    dead_ends: tuple[str, ...] = ()
    lessons: tuple[Lesson, ...] = ()
    files: tuple[str, ...] = ()
