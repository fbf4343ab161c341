"""A digest and its lines, before any markup."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from nightwiki.model.claim import Citation
from nightwiki.model.counting import counted
from nightwiki.model.fact import Conflict

ON_TOP = 10

Section = Literal["disputed", "stale", "blocked", "changed", "resolved", "tickets"]
HEADINGS: dict[Section, str] = {
    "disputed": "Needs a decision",
    "stale": "Out of date",
    "blocked": "Blocked or overdue",
    "changed": "Decided or changed",
    "resolved": "Resolved",
    "tickets": "Finished and due",
}
"""In the order in which they are shown."""


@dataclass(frozen=True, slots=True)
class Span:
    """Literal text on one line. Each renderer keeps it from being taken for markup."""

    text: str
    url: str | None = None
    strong: bool = False
    mention: bool = False
    """It is the name of someone who may be notified."""


Text = tuple[Span, ...]


@dataclass(frozen=True, slots=True)
class Line:
    section: Section
    id: str | None
    """The fact's or conflict's. A roll-up of tickets has none."""
    subject: str
    text: Text
    rank: float
    project: str | None = None
    """The configured project that it belongs to."""
    leads: bool = True
    """Whether it may stand above the thread."""
    page: str | None = None
    """The address of its wiki page."""
    citations: tuple[Citation, ...] = ()
    raises: Mapping[str, int] = field(default_factory=dict)
    conflict: Conflict | None = None
    details: tuple[Text, ...] = ()
    """For a conflict's own message: its question, then each side with its number."""
    tickets: tuple[str, ...] = ()
    """The keys of those that it names."""
    returns: bool = False
    """Whether it repeats an open conflict. That never leads, but the headline counts it."""

    @property
    def ids(self) -> tuple[str, ...]:
        return (self.id,) if self.id else self.tickets


@dataclass(frozen=True, slots=True)
class Problem:
    """Something that was not read, so that silence is not taken for calm."""

    key: str
    text: str
    times: int = 1
    id: str | None = None
    """By which it can be muted."""


@dataclass(frozen=True, slots=True)
class ProjectAgenda:
    name: str
    project: str | None
    points: tuple[Text, ...]
    ids: tuple[str, ...] = ()
    records: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Agenda:
    projects: tuple[ProjectAgenda, ...]
    read: str


@dataclass(frozen=True, slots=True)
class Digest:
    day: date
    sequence: int
    """Of the last change that it covers."""
    read_until: date
    """The day up to which every source had been read."""
    lines: tuple[Line, ...] = ()
    """The most important first."""
    summary: str | None = None
    """Of a first run, a backfill or a new reader."""
    left_out: str | None = None
    """How much more is only in the wiki."""
    problems: tuple[Problem, ...] = ()
    agenda: Agenda | None = None
    raises: Mapping[str, int] = field(default_factory=dict)
    """Beyond what its lines and problems raise."""

    @property
    def top(self) -> list[Line]:
        return _by_section([line for line in self.lines if line.leads][:ON_TOP])

    @property
    def thread(self) -> list[Line]:
        shown = set(map(id, self.top))
        return _by_section([line for line in self.lines if id(line) not in shown])

    @property
    def returning(self) -> int:
        return sum(line.returns for line in self.lines)

    @property
    def has_news(self) -> bool:
        return bool(self.top or self.summary or self.problems or self.returning)

    @property
    def quiet(self) -> bool:
        return not (self.has_news or self.agenda)

    @property
    def headline(self) -> str:
        counts = Counter(line.section for line in self.top)
        conflicts = counts["disputed"] + counts["stale"]
        parts = [
            counted(conflicts, "conflict") if conflicts else "",
            f"{counts['blocked']} blocked or overdue" if counts["blocked"] else "",
            counted(counts["changed"], "change") if counts["changed"] else "",
            f"{counts['resolved']} resolved" if counts["resolved"] else "",
        ]
        otherwise = (
            "work finished and due"
            if self.top
            else "not everything was read"
            if self.problems
            else "the wiki is up to date"
            if self.summary
            else "nothing new"
        )
        news = ", ".join(filter(None, parts)) or otherwise
        older = f"; {counted(self.returning, 'older conflict')} to revisit" if self.returning else ""
        return f"{self.day:%a} {self.day.day} {self.day:%b}: {news}{older}"

    @property
    def all_raises(self) -> dict[str, int]:
        shown = {key: times for line in self.lines for key, times in line.raises.items()}
        return {**self.raises, **shown, **{problem.key: problem.times for problem in self.problems}}

    @property
    def records(self) -> tuple[str, ...]:
        """The keys of the records whose text it may repeat."""
        planned = (key for project in (self.agenda.projects if self.agenda else ()) for key in project.records)
        return tuple(sorted({*planned, *(citation.record for line in self.lines for citation in line.citations)}))


def plain_text(text: Text) -> str:
    return "".join(span.text for span in text)


def _by_section(lines: list[Line]) -> list[Line]:
    return [line for section in HEADINGS for line in lines if line.section == section]
