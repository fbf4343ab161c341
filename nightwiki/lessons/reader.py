"""The one interface behind which both readers of sessions stand."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from nightwiki.model.session import Session, Summary
from nightwiki.reading.reader import Unanswered

Relation = Literal["repeats", "replaces", "apart"]


@dataclass(frozen=True, slots=True)
class Wording:
    """A rule or a remembered fact, as a reader sees it."""

    text: str
    task: str = ""
    """As in `Lesson.task`."""
    skill: str = ""
    """Two with the same one are known to be about the same work."""
    answers: tuple[str, str] = ("", "")
    """The agent's, before and after it was told."""


class SessionReader(Protocol):
    """Each step gives one result for each item, in order. A result depends on its item alone."""

    def summarise(self, sessions: Sequence[Session]) -> Iterator[Summary | Unanswered]:
        """Lessons come only from the user's own words. The caller drops one whose quote is not in its turn."""
        ...

    def relate(self, pairs: Sequence[tuple[Wording, Wording]]) -> Iterator[Relation | Unanswered]:
        """Each pair is (older, newer). The newer replaces the older only if, for the same work, both cannot hold."""
        ...
