"""The weekly agenda: where each project stands, and what was read."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta

from nightwiki.config.digest import WEEKDAYS, DigestSettings
from nightwiki.digest.conflicts import is_dormant, is_past
from nightwiki.digest.lines import Agenda, ProjectAgenda, Span, Text
from nightwiki.digest.morning import Morning, Week, citations_of
from nightwiki.digest.rollups import tickets_by_project
from nightwiki.digest.tickets import Ticket
from nightwiki.digest.wording import LONGEST_NAME, calendar_day, clip, day_in, joined, link, origin, source_name, spans
from nightwiki.ledger.deliveries import Raised
from nightwiki.model.counting import counted
from nightwiki.model.fact import Conflict, Fact
from nightwiki.reconciling.expiry import is_open

AGENDA = "agenda"
"""Its key among what has been raised."""
WEEK_DAYS = 7
MOST_PROJECTS = 12
NAMED = 3


@dataclass(slots=True)
class _Standing:
    dates: list[Fact] = field(default_factory=list)
    blockers: list[Fact] = field(default_factory=list)
    disputes: list[Conflict] = field(default_factory=list)
    tickets: list[Ticket] = field(default_factory=list)


def agenda_is_due(settings: DigestSettings, today: date, raised: Mapping[str, Raised]) -> bool:
    """Once a week, from the first of the configured days on. The very first digest counts as one."""
    week_began = today - timedelta((today.weekday() - WEEKDAYS.index(settings.days[0])) % WEEK_DAYS)
    return settings.agenda and AGENDA in raised and raised[AGENDA].day < week_began


def weekly_agenda(morning: Morning, week: Week) -> Agenda:
    standings: dict[str, _Standing] = defaultdict(_Standing)

    def standing_of(item: Fact | Conflict) -> _Standing:
        project = morning.project_of(item.subject, citations_of(item))
        return (
            _Standing()
            if morning.is_silenced(item)
            else standings[project.name if project else morning.name_of(item.subject)]
        )

    for fact in week.dates:
        # A day that came up once in a conversation is no milestone.
        written = not all(map(morning.is_message, fact.citations))
        if fact.subject_kind == "project" and (written or fact.mentions > 1 or fact.replaced):
            standing_of(fact).dates.append(fact)
    for fact in morning.work:
        if fact.work and fact.work.kind == "blocker" and is_open(fact, morning.today, morning.settings.zone):
            standing_of(fact).blockers.append(fact)
    for conflict in morning.conflicts:
        idle = conflict.doubtful or is_dormant(morning, conflict) or is_past(morning, conflict)
        if conflict.kind == "disputed" and not idle:
            standing_of(conflict).disputes.append(conflict)
    for name, tickets in tickets_by_project(morning).items():
        standings[name].tickets = tickets
    projects = [_project(morning, name, standing) for name, standing in sorted(standings.items())]
    busiest = sorted(
        (each for each in projects if each.points), key=lambda p: (p.project is None, -len(p.points), -len(p.records))
    )
    more = f". {counted(len(busiest) - MOST_PROJECTS, 'more project')} in the wiki" if busiest[MOST_PROJECTS:] else ""
    return Agenda(tuple(busiest[:MOST_PROJECTS]), _read(week.read) + more)


def _project(morning: Morning, name: str, standing: _Standing) -> ProjectAgenda:
    milestone, next_up = _milestone(morning, standing)
    blockers, disputes = standing.blockers, standing.disputes
    points = (
        next_up,
        _progress(morning, standing.tickets, active=bool(next_up or blockers or disputes)),
        _listed("Blocked: ", [(fact, fact.statement) for fact in blockers]),
        _listed("To decide: ", [(conflict, conflict.question) for conflict in disputes]),
    )
    named: list[Fact | Conflict] = [*blockers[:NAMED], *disputes[:NAMED]]
    named += [milestone] if isinstance(milestone, Fact) else []
    records = [citation.record for item in named for citation in citations_of(item)]
    records += [milestone.citation.record] if isinstance(milestone, Ticket) else []
    project = morning.project_of(name)
    return ProjectAgenda(
        clip(name, LONGEST_NAME),
        project.name if project else None,
        tuple(filter(None, points)),
        tuple(item.id for item in named),
        tuple(records),
    )


def _milestone(morning: Morning, standing: _Standing) -> tuple[Fact | Ticket | None, Text]:
    """The nearest of the days that the team plans around: a milestone, or one that was repeated or has moved."""
    dated: list[tuple[bool, date, Fact | Ticket]] = [
        (False, ticket.due, ticket)
        for ticket in standing.tickets
        if ticket.milestone and ticket.open and ticket.due and ticket.due >= morning.today
    ]
    dated[:0] = [
        (fact.mentions < 2 and not fact.replaced, day, fact)
        for fact in standing.dates
        if (day := day_in(fact.answers[0].value))
    ]
    if not dated:
        return None, ()
    _, day, item = min(dated, key=lambda each: each[:2])
    when = Span(calendar_day(day, morning.today), strong=True)
    if isinstance(item, Ticket):
        return item, spans("Next: ", when, ", ", link(item.citation.quote, item.citation.url))
    what = spans(f", {clip(item.question).rstrip('.')}", origin(morning, item.citations[0]), *_slip(morning, item, day))
    return item, spans(Span(item.id, strong=True), " Next: ", when, what)


def _slip(morning: Morning, fact: Fact, day: date) -> Iterator[str]:
    earlier = list(filter(None, (day_in(answer.value) for answer in fact.replaced)))
    if earlier and (slip := (day - earlier[0]).days):
        times = {1: "once", 2: "twice"}.get(len(earlier), f"{len(earlier)} times")
        by = f"{counted(abs(slip), 'day')} {'later' if slip > 0 else 'earlier'}"
        yield f". Moved {times}, {by} than {calendar_day(earlier[0], morning.today)}"


def _progress(morning: Morning, tickets: Sequence[Ticket], *, active: bool) -> Text:
    """Nothing for a project that only has a backlog."""
    work = [ticket for ticket in tickets if not ticket.milestone]
    done = sum(bool(ticket.finished and morning.age(ticket.finished) <= WEEK_DAYS) for ticket in work)
    left = [ticket for ticket in work if ticket.open]
    late = sum(bool(ticket.due and ticket.due < morning.today) for ticket in left)
    if not done and not (left and active):
        return ()
    return spans(f"Tickets: {done:,} finished last week, {len(left):,} open", f", {late:,} overdue" if late else "")


def _listed(label: str, items: Sequence[tuple[Fact | Conflict, str]]) -> Text:
    named = [
        spans(link(item.id, citations_of(item)[0].url), " ", clip(text, 120).rstrip("."))
        for item, text in items[:NAMED]
    ]
    return (
        spans(label, joined(named, "; "), f"; and {len(items) - NAMED:,} more" if items[NAMED:] else "")
        if items
        else ()
    )


def _read(counts: Mapping[str, int]) -> str:
    by_size = sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))
    read = ", ".join(f"{number:,} from {source_name(source)}" for source, number in by_size if number)
    silent = ", ".join(source_name(source) for source, number in by_size if not number)
    if not read:
        return f"Nothing new was read last week{f' from {silent}' if silent else ''}"
    return f"Records read last week: {read}{f'. Nothing new from {silent}' if silent else ''}"
