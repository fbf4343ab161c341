"""Filters as conditions on the ledger, so that they apply before the best candidates are chosen."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, time
from difflib import get_close_matches

import sqlalchemy as sa

from nightwiki.config.settings import Settings
from nightwiki.errors import UsageError
from nightwiki.ledger.facts import load_subjects
from nightwiki.ledger.fulltext import Condition, naming
from nightwiki.ledger.schema import claims, facts, records, search_entries, sources
from nightwiki.model.claim import Citation
from nightwiki.model.correction import SOURCE as CORRECTIONS
from nightwiki.model.fact import Fact
from nightwiki.model.people import name_key
from nightwiki.queries.filters import FACT_TYPES, PASSAGE_TYPES, TYPES, Filters
from nightwiki.reconciling.renaming import find_subject


@dataclass(frozen=True)
class _Project:
    named: frozenset[str]
    """As `Fact.subject` has it."""
    names: frozenset[str]
    containers: frozenset[str]


class Narrowing:
    def __init__(self, connection: sa.Connection, settings: Settings, filters: Filters) -> None:
        if filters.since and filters.until and filters.since > filters.until:
            raise UsageError(f"No day is both since {filters.since} and until {filters.until}.")
        self._connection = connection
        self._start = _moment(filters.since, time.min, settings)
        self._end = _moment(filters.until, time.max, settings)
        self._type = None if filters.type is None else _one_of("type", filters.type, TYPES)
        self._source = None if filters.source is None else _source(connection, filters.source)
        self._project = None if filters.project is None else _project(connection, settings, filters.project)
        self.wants_facts, self.wants_passages = self._type not in PASSAGE_TYPES, self._type not in FACT_TYPES

    def of_facts(self, fact_id: sa.ColumnElement[str]) -> list[Condition]:
        """These let through a little more than `admits`, which has the citations."""
        own: list[Condition] = []
        if self._type == "work":
            own.append(facts.c.work)
        if self._type == "decision":
            own.append(sa.or_(*(facts.c.body.contains(f'"stance":"{stance}"') for stance in ("decides", "changes"))))
        conditions: list[Condition] = [sa.exists().where(facts.c.id == fact_id, *own)] if own else []
        if project := self._project:
            conditions.append(fact_id.in_(sa.select(facts.c.id).where(facts.c.subject.in_(sorted(project.named)))))
        if cited := self._of_record(earliest=records.c.created):
            said = claims.alias()
            # A correction has no record.
            evidence = sa.select(said.c.id).outerjoin(records, records.c.key == said.c.record)
            conditions.append(
                evidence.where(said.c.fact == fact_id, records.c.key.is_(None) | sa.and_(*cited)).exists()
            )
        return conditions

    def admits(self, fact: Fact) -> bool:
        decided = not fact.work and any(answer.stance != "states" for answer in fact.answers)
        typed = {"decision": decided, "work": bool(fact.work)}.get(self._type or "", self.wants_facts)
        filed = not self._project or fact.subject in self._project.named
        return fact.status != "withdrawn" and typed and filed and any(map(self._passes, fact.citations))

    def of_claims(self) -> list[Condition]:
        if self.wants_facts:
            return self.of_facts(claims.c.fact)
        only = self.of_passages()
        return [sa.exists().where(search_entries.c.record == claims.c.record, *only)] if only else []

    def of_passages(self) -> list[Condition]:
        own = self._of_record(earliest=records.c.at)
        if self._type in PASSAGE_TYPES and self._type != "passage":
            own.append(records.c.kind == self._type)
        if project := self._project:
            about = facts.c.subject.in_(sorted(project.named))
            evidence = sa.select(claims.c.record).join(facts, facts.c.id == claims.c.fact).where(about)
            own.append(
                records.c.container.in_(sorted(project.containers))
                | records.c.key.in_(evidence)
                | records.c.parent.in_(evidence)
                | naming(self._connection, sorted(project.names))
            )
        return [sa.exists().where(records.c.key == search_entries.c.record, *own)] if own else []

    def _of_record(self, earliest: sa.ColumnElement[datetime]) -> list[Condition]:
        return [
            *([records.c.source == self._source] if self._source else []),
            *([records.c.at >= self._start] if self._start else []),
            *([earliest <= self._end] if self._end else []),
        ]

    def _passes(self, citation: Citation) -> bool:
        in_time = (self._start or citation.at) <= citation.at <= (self._end or citation.at)
        return in_time and self._source in (None, citation.source)


def _moment(day: date | None, at: time, settings: Settings) -> datetime | None:
    # No record lies outside these years, and the ends of the calendar overflow in another zone.
    return datetime.combine(min(max(day, date(1899, 1, 1)), date(3000, 12, 31)), at, settings.zone) if day else None


def _source(connection: sa.Connection, name: str) -> str:
    if name.isprintable() and connection.scalar(sa.select(sa.exists().where(records.c.source == name))):
        return name
    known = connection.scalars(sa.union(sa.select(records.c.source), sa.select(sources.c.name)))
    return _one_of("source", name, [*known, CORRECTIONS])


def _project(connection: sa.Connection, settings: Settings, name: str) -> _Project:
    subjects = load_subjects(connection)
    declared = {name_key(alias): each for each in settings.projects for alias in (*each.aliases, each.name)}
    project = declared.get(name_key(name))
    subject = find_subject(subjects, project.name if project else name)
    if subject is None and project is None:
        aliases = (alias for each in settings.projects for alias in (*each.aliases, each.name))
        raise _unknown("project", name, {*aliases, *(each.name for each in subjects.values())})
    named = {each for each, filed in subjects.items() if subject and filed.page == subject.page}
    names = {*named, subject.name} if subject else set()
    containers: set[str] = set()
    if project := project or (declared.get(name_key(subject.name)) if subject else None):
        names |= {project.name, *project.aliases}
        if project.containers:
            stored = connection.execute(sa.select(records.c.source, records.c.container).distinct())
            containers = {container for _, container in stored if settings.project_holding(container) == project}
    return _Project(frozenset(named), frozenset(names), frozenset(containers))


def _one_of(what: str, name: str, known: Iterable[str]) -> str:
    by_key = {each.casefold(): each for each in known}
    if name.casefold() not in by_key:
        raise _unknown(what, name, by_key.values())
    return by_key[name.casefold()]


def _unknown(what: str, name: str, known: Iterable[str]) -> UsageError:
    by_key = {each.casefold(): each for each in sorted(known)}
    if nearest := get_close_matches(name[:200].casefold(), by_key, 1):
        hint = f" Did you mean {by_key[nearest[0]]!r}?"
    else:
        some = ", ".join(list(by_key.values())[:12]) + (" and others" if len(by_key) > 12 else "")
        hint = f" Choose from: {some}." if some else ""
    return UsageError(f"There is no {what} called {name[:80]!r}.{hint}")
