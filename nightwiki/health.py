"""Whether the nights are happening. The ledger says so, because Dagster does not notice a run that was killed."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

import sqlalchemy as sa

from nightwiki.config.settings import Settings
from nightwiki.digest.wording import clip, source_name
from nightwiki.ledger.marks import get_mark, set_mark
from nightwiki.ledger.schema import nights
from nightwiki.ledger.sources import SourceState, load_source

_WATCHED = "watched since"


@dataclass(frozen=True, slots=True)
class Night:
    day: date
    start: datetime
    overdue: bool


def current_night(settings: Settings, now: datetime) -> Night:
    """The last one that should have begun."""
    day = now.astimezone(settings.zone).date()
    if _start(settings, day) > now:
        day -= timedelta(days=1)
    start = _start(settings, day)
    return Night(day, start, now - start >= timedelta(hours=settings.alerts.after_hours))


def is_fresh(source: SourceState, settings: Settings, now: datetime) -> bool:
    """Whether it was read since the start of the last night that has had its time."""
    due = current_night(settings, now - timedelta(hours=settings.alerts.after_hours))
    return source.succeeded is not None and source.succeeded >= due.start


def begin_watching(connection: sa.Connection, now: datetime) -> None:
    set_mark(connection, _WATCHED, now.isoformat())


def watched_since(connection: sa.Connection) -> datetime | None:
    mark = get_mark(connection, _WATCHED)
    return datetime.fromisoformat(mark) if mark else None


def troubles(
    connection: sa.Connection, settings: Settings, names: Sequence[str], night: Night, update_failed: datetime | None
) -> list[str]:
    """What has gone wrong with this night. `update_failed` is when the last update began, if it failed."""
    since = watched_since(connection)
    # Nothing is missing from before the schedule was first turned on.
    overdue = night.overdue and since is not None and since <= night.start and night.day >= settings.night.start
    finished = connection.scalar(sa.select(sa.func.max(nights.c.finished))) or datetime.min.replace(tzinfo=UTC)
    sources = [load_source(connection, name) for name in names]
    tried = [source for source in sources if source.attempted and source.attempted >= night.start]
    found = [f"{source_name(s.name)} could not be read: {clip(s.error, 300)}" for s in tried if s.error]
    if overdue and (untried := [source_name(source.name) for source in sources if source not in tried]):
        found.append(f"No pull has finished for {', '.join(untried)}.")
    if update_failed and update_failed >= max(night.start, finished):
        found.append("The update failed, so the wiki is as it was. Its run in Dagster says why.")
    elif overdue and finished < night.start:
        found.append(f"No update has finished since the night was due, at {settings.night.at:%H:%M}.")
    return found


def _start(settings: Settings, day: date) -> datetime:
    return datetime.combine(day, settings.night.at, settings.zone).astimezone(UTC)
