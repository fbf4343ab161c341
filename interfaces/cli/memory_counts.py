"""How agents' memory stands, over all scopes. Only counts: whoever looks after a home is not its users."""

from dataclasses import dataclass

import sqlalchemy as sa

from interfaces.cli.wording import listed
from nightwiki.ledger import schema
from nightwiki.ledger.work import MOST_FAILURES
from nightwiki.model.counting import counted


@dataclass(frozen=True, slots=True)
class MemoryCounts:
    entries: int
    sessions: int
    waiting: int
    set_aside: int
    flagged: int

    @property
    def held(self) -> str:
        if not (self.entries or self.sessions):
            return "empty"
        return f"{self.entries:,} {'entry' if self.entries == 1 else 'entries'}, {counted(self.sessions, 'session')}"

    @property
    def notes(self) -> list[str]:
        sessions = listed({"waiting for the next run": self.waiting, "set aside after failures": self.set_aside})
        notes = [f"Sessions: {sessions}"] if sessions else []
        if self.flagged:
            notes.append(f"Flagged as misleading: {self.flagged:,}, which `nightwiki memory` shows to their owners")
        return notes


def count_memory(connection: sa.Connection) -> MemoryCounts:
    entries, facts, scopes, sessions = schema.entries.c, schema.facts.c, schema.scopes.c, schema.sessions.c

    def count(table: sa.Table, *which: sa.ColumnElement[bool]) -> int:
        return connection.scalar(sa.select(sa.func.count()).select_from(table).where(*which)) or 0

    current, given_up = entries.status == "current", sessions.failures >= MOST_FAILURES
    switched_off = sa.exists().where(scopes.scope == sessions.scope, scopes.owner == sessions.owner, scopes.off)
    flagged = sa.select(schema.usefulness.c.item).where(schema.usefulness.c.flagged)
    return MemoryCounts(
        entries=count(schema.entries, current, entries.kind != "episode"),
        sessions=count(schema.sessions),
        waiting=count(schema.sessions, sessions.unread, ~given_up, ~switched_off),
        set_aside=count(schema.sessions, sessions.unread, given_up),
        flagged=count(schema.entries, current, entries.id.in_(flagged))
        + count(schema.facts, facts.status != "withdrawn", facts.id.in_(flagged)),
    )
