"""A fact with its open conflict and its corrections, without the claims, of which it can have thousands."""

from dataclasses import dataclass

import sqlalchemy as sa

from nightwiki.ledger.corrections import load_correction
from nightwiki.ledger.facts import load_conflict, load_facts, open_conflicts
from nightwiki.ledger.registry import follow
from nightwiki.ledger.schema import claims, records
from nightwiki.ledger.statements import select_in
from nightwiki.model.correction import Correction
from nightwiki.model.fact import Conflict, Fact
from nightwiki.model.fingerprint import fingerprint


@dataclass(frozen=True, slots=True)
class Entry:
    fact: Fact
    conflict: Conflict | None
    """Its open one."""


def load_entry(connection: sa.Connection, name: str) -> Entry | None:
    """By the id of a fact or of any of its conflicts. None too while it still quotes an erased record."""
    known = follow(connection, name)
    conflict = load_conflict(connection, known) if known else None
    fact_id = follow(connection, conflict.fact) if conflict else known
    fact = load_facts(connection, [fact_id]).get(fact_id) if fact_id else None
    if fact is None:
        return None
    cited = {citation.record for answer in (*fact.answers, *fact.replaced) for citation in answer.citations}
    erased = sa.select(records.c.key).where(records.c.state.in_(["private", "forgotten"]))
    if any(select_in(connection, erased, records.c.key, cited)):
        return None
    return Entry(fact, next(iter(open_conflicts(connection, [fact.id])), None))


def corrections_of(connection: sa.Connection, fact: str) -> list[Correction]:
    """Those in force, newest first."""
    names = connection.scalars(sa.select(claims.c.id).where(claims.c.fact == fact)).all()
    return sorted(filter(None, (load_correction(connection, name) for name in names)), key=lambda c: -int(c.id[1:]))


def fact_corrected_by(connection: sa.Connection, correction: str) -> str | None:
    fact: str | None = connection.scalar(sa.select(claims.c.fact).where(claims.c.id == correction))
    return fact


def as_seen(item: Fact | Conflict) -> str:
    """Changes with whatever would make a person rule otherwise."""
    if isinstance(item, Conflict):
        return fingerprint(item.id, item.kind, [side.value.key for side in item.sides])
    return fingerprint(item.id, item.status, [(answer.value.key, answer.statement) for answer in item.answers])
