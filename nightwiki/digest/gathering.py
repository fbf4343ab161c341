"""Reading from the ledger all that a digest is composed from."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta

import sqlalchemy as sa

from nightwiki.config.section import SourceSection
from nightwiki.config.settings import Settings
from nightwiki.digest.agenda import WEEK_DAYS, agenda_is_due
from nightwiki.digest.morning import Cited, Health, Morning, Muted, Week, citations_of
from nightwiki.digest.netting import net_changes
from nightwiki.digest.tickets import Ticket, to_ticket
from nightwiki.digest.wording import day_in, source_name
from nightwiki.ledger import schema
from nightwiki.ledger.deliveries import all_raised, last_delivery
from nightwiki.ledger.entries import list_entries
from nightwiki.ledger.facts import (
    changes_after,
    last_sequence,
    load_facts,
    load_subjects,
    open_conflicts,
    standing_facts,
)
from nightwiki.ledger.nights import last_night
from nightwiki.ledger.sources import SourceState, load_source
from nightwiki.ledger.statements import batches, select_in
from nightwiki.ledger.versions import load_latest, load_versions
from nightwiki.ledger.work import MOST_FAILURES
from nightwiki.model.correction import SOURCE as CORRECTIONS
from nightwiki.model.fact import Conflict, Fact
from nightwiki.model.record import SHARED
from nightwiki.model.scope import TEAM
from nightwiki.model.tickets import is_closed

LATE_DAYS = 3
"""What we learn this much later than the digest that should have had it is still news."""
_records = schema.records
_LIVE = (_records.c.state == "live") & (_records.c.scope == SHARED)


def gather(connection: sa.Connection, settings: Settings, scheduled: date | None, muted: Muted) -> Morning:
    night, previous, raised = last_night(connection), last_delivery(connection, complete=True), all_raised(connection)
    today = scheduled or night or datetime.now(settings.zone).date()
    covered = previous.sequence if previous else 0
    sources = [load_source(connection, name) for name in _configured(settings)]
    news_from = today - timedelta(WEEK_DAYS)
    if previous and covered:
        news_from = min(previous.read_until, today) - timedelta(LATE_DAYS)
    week_began = _start(settings, today - timedelta(WEEK_DAYS))
    moves = net_changes(changes_after(connection, covered), _start(settings, news_from))
    conflicts, work = open_conflicts(connection), list(standing_facts(connection, work=True))
    facts = load_facts(connection, {*moves.before, *(c.fact for c in (*conflicts, *moves.closed.values()))})
    weekly = agenda_is_due(settings.digest, today, raised)
    dates = [fact for fact in standing_facts(connection) if _is_ahead(fact, today)] if weekly else []
    earlier = filter(None, moves.before.values())
    items: list[Fact | Conflict] = [*conflicts, *moves.closed.values(), *facts.values(), *earlier, *work, *dates]
    cited = _cited(connection, {key for item in items for key in _quoted(item)})
    erased = erased_among(connection, cited)

    def may_show(item: Fact | Conflict) -> bool:
        # What was erased since the last update is still in derived rows.
        return erased.isdisjoint(_quoted(item))

    moves.before = {name: fact for name, fact in moves.before.items() if fact is None or may_show(fact)}
    moves.closed = {name: conflict for name, conflict in moves.closed.items() if may_show(conflict)}
    return Morning(
        today,
        settings,
        max(covered, last_sequence(connection)),
        _read_until(settings, night or today, sources),
        previous.day if previous else None,
        not covered,
        news_from,
        moves,
        {name: fact for name, fact in facts.items() if may_show(fact)},
        list(filter(may_show, conflicts)),
        list(filter(may_show, work)),
        _tickets(connection, settings, min(week_began, _start(settings, news_from))),
        load_subjects(connection),
        cited,
        raised,
        Health(night, scheduled and _night_before(settings, scheduled), sources, *_waiting(connection)),
        Week(list(filter(may_show, dates)), _read(connection, sources, week_began)) if weekly else None,
        muted,
        list_entries(connection, [TEAM], schema.entries.c.status == "current", schema.entries.c.recall == "time"),
        _read_locally(connection, settings),
    )


def erased_among(connection: sa.Connection, keys: Iterable[str]) -> set[str]:
    query = sa.select(_records.c.key).where(_records.c.state.in_(["private", "forgotten"]))
    return {key for (key,) in select_in(connection, query, _records.c.key, keys)}


def _start(settings: Settings, day: date) -> datetime:
    return datetime.combine(day, time(), settings.zone)


def _night_before(settings: Settings, day: date) -> date:
    """A night that starts late in the evening bears the day before."""
    return day if settings.night.at.replace(tzinfo=None) < settings.digest.at else day - timedelta(1)


def _read_until(settings: Settings, night: date, sources: list[SourceState]) -> date:
    """What an outage held back is news when it arrives, unless the outage lasted very long."""
    failed = [
        source.succeeded.astimezone(settings.zone).date() for source in sources if source.error and source.succeeded
    ]
    return max(min([night, *failed]), night - timedelta(2 * WEEK_DAYS))


def _configured(settings: Settings) -> list[str]:
    return [*(name for name, table in settings if isinstance(table, SourceSection)), *settings.sources]


def _is_ahead(fact: Fact, today: date) -> bool:
    day = day_in(fact.answers[0].value)
    return fact.status == "current" and day is not None and day >= today


def _quoted(item: Fact | Conflict) -> set[str]:
    replaced = (c for answer in item.replaced for c in answer.citations) if isinstance(item, Fact) else ()
    return {citation.record for citation in (*citations_of(item), *replaced)}


def _cited(connection: sa.Connection, keys: set[str]) -> dict[str, Cited]:
    parent = _records.alias()
    is_comment = sa.exists().where(parent.c.key == _records.c.parent, parent.c.kind != "message")
    is_reply = _records.c.parent.is_not(None)
    query = sa.select(_records.c.key, _records.c.kind, _records.c.container, _records.c.at, is_reply, is_comment)
    return {key: Cited(*rest) for key, *rest in select_in(connection, query, _records.c.key, keys)}


def _read_locally(connection: sa.Connection, settings: Settings) -> bool:
    local = sa.exists().where(schema.readings.c.reader.startswith("local "))
    return settings.model is None and bool(connection.scalar(sa.select(local)))


def _tickets(connection: sa.Connection, settings: Settings, since: datetime) -> list[Ticket]:
    """Those that are open, or were touched lately."""
    usual, tickets = _usual_subjects(connection), []
    for keys in batches(connection.scalars(sa.select(_records.c.key).where(_LIVE, _records.c.kind == "ticket")).all()):
        latest = load_latest(connection, keys)
        closed = load_versions(connection, [key for key, r in latest.items() if r.at >= since and is_closed(r)])
        for key, record in latest.items():
            if key in closed or not is_closed(record):
                container = record.container or ""
                project = settings.project_holding(container)
                name = project.name if project else usual.get(container) or container or source_name(record.source)
                tickets.append(to_ticket([v for v in closed.get(key, [record]) if not v.deleted], name))
    return tickets


def _usual_subjects(connection: sa.Connection) -> dict[str, str]:
    """For a container of tickets, the project that most of what they say is about."""
    claims, facts, subjects = schema.claims, schema.facts, schema.subjects
    query = (
        sa.select(_records.c.container, subjects.c.name, sa.func.count())
        .join(claims, claims.c.record == _records.c.key)
        .join(facts, facts.c.id == claims.c.fact)
        .join(subjects, subjects.c.named == facts.c.subject)
        .where(_LIVE, _records.c.kind == "ticket", subjects.c.kind == "project")
        .group_by(_records.c.container, subjects.c.name)
    )
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for container, name, count in connection.execute(query):
        votes[container][name] = count
    return {
        container: name
        for container, names in votes.items()
        for name, count in names.items()
        if container and count > 2 * names.total() / 3
    }


def _waiting(connection: sa.Connection) -> tuple[int, int]:
    """How much the reader has still to do, and how much it gave up on."""
    work = schema.work
    query = sa.select(sa.func.count()).where(work.c.step.in_(["record", "read", "place", "group", "settle"]))
    due, aside = (query.where(which) for which in (work.c.failures < MOST_FAILURES, work.c.failures >= MOST_FAILURES))
    return connection.scalar(due) or 0, connection.scalar(aside) or 0


def _read(connection: sa.Connection, sources: list[SourceState], since: datetime) -> dict[str, int]:
    query = sa.select(_records.c.source, sa.func.count()).where(_LIVE, _records.c.at >= since)
    query = query.where(_records.c.source != CORRECTIONS)
    counts = {source: count for source, count in connection.execute(query.group_by(_records.c.source))}
    return {source.name: 0 for source in sources} | counts
