"""Facts and conflicts, as the ledger keeps them."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal

from nightwiki.model.claim import Citation, Stance, SubjectKind, Work
from nightwiki.model.value import Value


@dataclass(frozen=True, slots=True)
class Answer:
    """One answer to a topic's question, and its evidence."""

    value: Value
    statement: str
    citations: tuple[Citation, ...]
    """The evidence that established it comes first."""
    valid_from: datetime
    valid_to: datetime | None = None
    """When it was replaced."""
    stance: Stance = "states"
    headline: str | None = None
    """As in `Assertion`."""


@dataclass(frozen=True, slots=True)
class Fact:
    id: str
    subject: str
    """As the reader named it. `Subject` gives the one name and the page."""
    subject_kind: SubjectKind
    question: str
    status: Literal["current", "disputed", "withdrawn"]
    answers: tuple[Answer, ...]
    """One, or for a disputed fact each side. A withdrawn fact keeps its last."""
    replaced: tuple[Answer, ...]
    """Earlier answers, oldest first."""
    learned: date
    """The night on which we learned the present answer."""
    reinforced: datetime
    """When it was last said."""
    mentions: int
    """How many records say it."""
    reason: str = ""
    """The judge's, where there was more than one answer."""
    work: Work | None = None
    lapsed: bool = False
    """Open work that has expired, and so has left the knowledge pages."""

    @property
    def statement(self) -> str:
        if len(self.answers) == 1:
            return self.answers[0].statement
        return f"{self.question.rstrip('?')}: {self.value}"

    @property
    def value(self) -> str:
        if len(self.answers) == 1:
            return plain(self.answers[0].value)
        return " or ".join(answer.value.text for answer in self.answers)

    @property
    def citations(self) -> tuple[Citation, ...]:
        return tuple(citation for answer in self.answers for citation in answer.citations)

    @property
    def valid_from(self) -> datetime:
        return max(answer.valid_from for answer in self.answers)


@dataclass(frozen=True, slots=True)
class Side:
    value: Value
    statement: str
    citations: tuple[Citation, ...]
    outdated: bool = False
    """This side is a living record that still gives a replaced answer."""
    editor: str | None = None
    """Who last edited that record."""
    edited: datetime | None = None


@dataclass(frozen=True, slots=True)
class Conflict:
    id: str
    fact: str
    kind: Literal["stale", "disputed"]
    subject: str
    question: str
    sides: tuple[Side, ...]
    """In a stale conflict the new answer comes first."""
    since: datetime
    """When the sources began to disagree."""
    opened: date
    """The night on which we noticed."""
    closed: date | None = None
    doubtful: bool = False


@dataclass(frozen=True, slots=True)
class Subject:
    name: str
    kind: SubjectKind
    page: str
    """Its path in the wiki."""


def plain(value: Value) -> str:
    """A value for programs: a date in ISO form, anything else as people see it."""
    return value.key if value.type == "date" else value.text
