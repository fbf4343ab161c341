"""How the sources and the nights are doing."""

from datetime import UTC, datetime

import sqlalchemy as sa
from starlette.responses import Response

from connectors.registry import configured_sources
from interfaces.web.visits import Visit
from nightwiki.config.settings import Settings
from nightwiki.health import current_night, is_fresh, troubles
from nightwiki.ledger import schema
from nightwiki.ledger.nights import last_night, usage_of
from nightwiki.ledger.sources import load_source
from nightwiki.ledger.work import backlog, set_aside
from nightwiki.model.correction import SOURCE as CORRECTIONS


def sources(visit: Visit) -> Response:
    settings, now = visit.home.settings, datetime.now(UTC)
    with visit.home.ledger.read() as connection:
        live = {name: load_source(connection, name) for name in configured_sources(settings)}
        values = {
            "live": live,
            "fresh": {name for name, state in live.items() if is_fresh(state, settings, now)},
            "seen": _records_seen(connection),
            "troubles": troubles(connection, settings, list(live), current_night(settings, now), None),
            "night": last_night(connection),
            "waiting": sum(backlog(connection).values()),
            "set_aside": set_aside(connection),
            "usage": usage_of(connection),
        }
    return visit.page("sources", 200, settings=settings, **values)


def troubled(connection: sa.Connection, settings: Settings) -> list[str]:
    """The sources whose last pull failed, or is too long ago."""
    now, states = datetime.now(UTC), (load_source(connection, name) for name in configured_sources(settings))
    return [state.name for state in states if state.error or not is_fresh(state, settings, now)]


def _records_seen(connection: sa.Connection) -> dict[str, int]:
    """Those that have gone too: an index can count these, and telling them apart reads the whole table."""
    source = schema.records.c.source
    counts = connection.execute(sa.select(source, sa.func.count()).group_by(source).order_by(source))
    return {name: count for name, count in counts if name != CORRECTIONS}
