"""All that a digest is composed from."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta

from nightwiki.config.digest import WEEKDAYS
from nightwiki.config.settings import Settings
from nightwiki.config.team import ProjectSettings
from nightwiki.digest.netting import Moves
from nightwiki.digest.tickets import Ticket
from nightwiki.ledger.deliveries import Raised
from nightwiki.ledger.sources import SourceState
from nightwiki.model.claim import Citation
from nightwiki.model.entry import Entry
from nightwiki.model.fact import Conflict, Fact, Subject

Muted = Mapping[str, date | None]
"""An id or ticket key, to the day on which it may be shown again. None is for ever."""

REMINDER_DAYS = (3, 7, 14, 30, 60, 120)


@dataclass(frozen=True, slots=True)
class Cited:
    """What is known of a record beyond a citation."""

    kind: str
    container: str
    edited: datetime
    is_reply: bool
    is_comment: bool
    """Whether it stands under a page or ticket."""


@dataclass(frozen=True, slots=True)
class Health:
    last_night: date | None = None
    expected: date | None = None
    """The night that should have run. Only the schedule knows."""
    sources: Sequence[SourceState] = ()
    waiting: int = 0
    """Records, passages and claims that are still to be read."""
    set_aside: int = 0


@dataclass(frozen=True, slots=True)
class Week:
    """What only the agenda needs."""

    dates: Sequence[Fact]
    """The current facts whose answer is a day still to come."""
    read: Mapping[str, int]
    """By source, the records that were written or edited."""


@dataclass(frozen=True, slots=True)
class Morning:
    today: date
    settings: Settings
    sequence: int
    read_until: date
    previous: date | None
    """The day of the last digest."""
    first: bool
    """Whether no digest has yet covered any change."""
    news_from: date
    """What happened earlier is history."""
    moves: Moves
    facts: Mapping[str, Fact]
    """As they stand: those that moved, and those in conflict."""
    conflicts: Sequence[Conflict]
    work: Sequence[Fact]
    tickets: Sequence[Ticket]
    subjects: Mapping[str, Subject]
    cited: Mapping[str, Cited]
    raised: Mapping[str, Raised]
    health: Health
    week: Week | None = None
    muted: Muted = field(default_factory=dict)
    reminders: Sequence[Entry] = ()
    """Those of the shared scope that are not done."""
    read_locally: bool = False
    """Whether the facts are the local reader's."""

    @property
    def again(self) -> bool:
        """Whether today has had a digest, so that only what moved since then is worth another."""
        return self.previous is not None and self.previous >= self.today

    def day_of(self, moment: datetime) -> date:
        return moment.astimezone(self.settings.zone).date()

    def age(self, moment: datetime) -> int:
        return (self.today - self.day_of(moment)).days

    def working_day(self, count: int) -> date:
        """So many working days after today, or before it."""
        days = (self.today + timedelta(step if count > 0 else -step) for step in range(1, 7 * abs(count) + 1))
        return [day for day in days if WEEKDAYS[day.weekday()] in self.settings.digest.days][abs(count) - 1]

    def is_message(self, citation: Citation) -> bool:
        return citation.record in self.cited and self.cited[citation.record].kind == "message"

    def was_taken_back(self, citation: Citation) -> bool:
        """Whether its record has since been edited or deleted. If not, a fact that lost it was only regrouped."""
        return citation.record in self.cited and self.cited[citation.record].edited > citation.at

    def times(self, key: str) -> int:
        return self.raised[key].times if key in self.raised else 0

    def may_repeat(self, key: str) -> bool:
        """Each time that something is raised, it stays away for longer."""
        if (raised := self.raised.get(key)) is None:
            return True
        return (self.today - raised.day).days >= REMINDER_DAYS[min(raised.times, len(REMINDER_DAYS)) - 1]

    def is_muted(self, *ids: str) -> bool:
        return any((until := self.muted.get(name, self.today)) is None or self.today < until for name in ids)

    def name_of(self, subject: str) -> str:
        return self.subjects[subject].name if subject in self.subjects else subject

    def project_of(self, subject: str, citations: Iterable[Citation] = ()) -> ProjectSettings | None:
        """The configured project of that name, else the one in whose containers all the evidence lies."""
        name = self.name_of(subject).casefold()
        if named := [project for project in self.settings.projects if project.name.casefold() == name]:
            return named[0]
        containers = {self.cited[citation.record].container for citation in citations if citation.record in self.cited}
        holding = {self.settings.project_holding(container) for container in containers}
        return holding.pop() if len(holding) == 1 else None

    def is_silenced(self, item: Fact | Conflict) -> bool:
        ids = (item.id, item.fact) if isinstance(item, Conflict) else (item.id,)
        project = self.project_of(item.subject, citations_of(item))
        return self.is_muted(*ids) or bool(project and project.archived)


def citations_of(item: Fact | Conflict) -> tuple[Citation, ...]:
    if isinstance(item, Fact):
        return item.citations
    return tuple(citation for side in item.sides for citation in side.citations)
