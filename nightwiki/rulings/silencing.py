"""Keeping a fact, a conflict, a ticket or a failed source out of the digest. It stays in the wiki."""

from dataclasses import replace
from datetime import date

import sqlalchemy as sa

from nightwiki.errors import UsageError
from nightwiki.home import Home
from nightwiki.ledger.corrections import in_force
from nightwiki.ledger.registry import follow
from nightwiki.ledger.sources import load_source
from nightwiki.ledger.versions import find_keys, load_latest
from nightwiki.model.correction import Correction
from nightwiki.reading.excerpt import place_of
from nightwiki.rulings.enacting import Bench, By, Ruling, enact
from nightwiki.rulings.finding import known_id


def mute(home: Home, name: str, by: By) -> Ruling:
    """`name` is a fact's or conflict's id, a ticket's key, or the id of a line about a failed source."""

    def decide(bench: Bench) -> Correction:
        known = _known(bench.connection, name)
        return replace(bench.correction("mute", "digest", f"{known} is muted"), names=(known,))

    return enact(home, by, decide)


def snooze(home: Home, name: str, until: date, by: By) -> Ruling:
    """The digest of the day `until` may show it again."""

    def decide(bench: Bench) -> Correction:
        known = _known(bench.connection, name)
        if until <= bench.moment().astimezone(bench.settings.zone).date():
            raise UsageError(f"{until} is not in the future, so {known} cannot be snoozed until then.")
        correction = bench.correction("snooze", "digest", f"{known} is snoozed until {until}")
        return replace(correction, names=(known,), until=until)

    return enact(home, by, decide)


def silenced(connection: sa.Connection) -> dict[str, date | None]:
    """By id or ticket key, the day until which it is silent, or None for ever. The latest ruling counts."""
    return {follow(connection, c.names[0]) or c.names[0]: c.until for c in in_force(connection, "digest")}


def _known(connection: sa.Connection, name: str) -> str:
    if follow(connection, name) is None:
        for record in load_latest(connection, find_keys(connection, name.strip())).values():
            if record.kind == "ticket":
                return place_of(record)
        source = load_source(connection, name.strip().rpartition("-")[0])
        if name.strip() in (source.outage_id, source.failures_id):
            return name.strip()
    return known_id(connection, name)
