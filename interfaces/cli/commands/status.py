"""`nightwiki status`."""

from collections import Counter
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from interfaces.cli.memory_counts import count_memory
from interfaces.cli.night_report import show_waiting
from interfaces.cli.options import HomeOption
from interfaces.cli.terminal import say
from interfaces.cli.wording import CONFLICT_KINDS, listed, spent
from nightwiki.home import Home
from nightwiki.ledger import schema
from nightwiki.ledger.facts import open_conflicts
from nightwiki.ledger.nights import last_night, usage_of
from nightwiki.ledger.sources import SourceState, load_source
from nightwiki.model.correction import SOURCE as CORRECTIONS
from nightwiki.model.counting import counted
from nightwiki.model.record import SHARED

FAILURES_SHOWN = 3
RULINGS = {
    "answer": "answered",
    "dismiss": "dismissed",
    "merge": "merged",
    "mute": "muted",
    "retract": "called wrong",
    "snooze": "snoozed",
    "split": "split",
}


def status(home: HomeOption = None) -> None:
    """Show the sources, waiting work, conflicts, agents' memory and model use."""
    from connectors.registry import configured_sources
    from nightwiki.rulings import count_rulings

    opened = Home.open(home)
    settings = opened.settings
    with opened.ledger.read() as connection:
        night, stored, live = last_night(connection), _records(connection), configured_sources(settings)
        say(("Last night: ", "bold"), str(night or "none yet"))
        say(("Sources:", "bold"), "" if live or stored else " none")
        for name in dict.fromkeys([*live, *stored]):
            records = f"  {name}: {counted(stored.get(name, 0), 'record')}"
            if name in live:
                _show_source(records, load_source(connection, name), settings.zone)
            else:
                say(records, ", not pulled")
        kinds = Counter(CONFLICT_KINDS[conflict.kind].lower() for conflict in open_conflicts(connection))
        say(("Facts: ", "bold"), f"{_facts(connection):,}")
        say(("Open conflicts: ", "bold"), listed(kinds) or "none")
        rulings = {RULINGS[kind]: count for kind, count in count_rulings(connection).items()}
        say(("Corrections: ", "bold"), listed(rulings) or "none")
        if not show_waiting(connection):
            say(("Waiting: ", "bold"), "nothing")
        memory = count_memory(connection)
        say(("Agents' memory: ", "bold"), memory.held)
        for note in memory.notes:
            say((f"  {note}", "yellow"))
        say(("Reader: ", "bold"), settings.model.name if settings.model else "local")
        if (total := usage_of(connection)).requests:
            if night:
                say(f"  Last night: {spent(usage_of(connection, night))}")
            say(f"  In all: {spent(total)}")
    say(("Wiki: ", "bold"), str(opened.wiki))


def _show_source(records: str, state: SourceState, zone: ZoneInfo) -> None:
    say(
        records, f", last read {state.succeeded.astimezone(zone):%Y-%m-%d %H:%M}" if state.succeeded else ", never read"
    )
    if state.error:
        say((f"    The last pull failed: {state.error}", "red"))
    if state.failures:
        say((f"    {counted(len(state.failures), 'item')} to try again", "yellow"))
    for item, reason in list(state.failures.items())[:FAILURES_SHOWN]:
        say(f"      {item}: {reason}")


def _records(connection: sa.Connection) -> dict[str, int]:
    columns = schema.records.c
    query = sa.select(columns.source, sa.func.count()).where(columns.state == "live", columns.scope == SHARED)
    query = query.where(columns.source != CORRECTIONS)
    return {source: n for source, n in connection.execute(query.group_by(columns.source).order_by(columns.source))}


def _facts(connection: sa.Connection) -> int:
    columns = schema.facts.c
    query = sa.select(sa.func.count()).where(columns.status != "withdrawn", ~columns.work, columns.scope == SHARED)
    return connection.scalar(query) or 0
