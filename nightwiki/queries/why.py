"""The evidence and history behind a fact, a conflict or a record."""

from dataclasses import dataclass

import sqlalchemy as sa

from nightwiki.errors import UsageError
from nightwiki.ledger.claims import claims_of_facts, claims_of_records, refusals_of
from nightwiki.ledger.facts import changes_of, load_conflict, load_facts, open_conflicts
from nightwiki.ledger.registry import follow
from nightwiki.ledger.schema import records
from nightwiki.ledger.versions import find_keys, load_versions
from nightwiki.model.change import Change
from nightwiki.model.claim import Claim, Refused
from nightwiki.model.correction import is_correction_id
from nightwiki.model.fact import Conflict, Fact
from nightwiki.model.record import SHARED, Record
from nightwiki.model.topic import Placement


@dataclass(frozen=True)
class FactStory:
    fact: Fact
    conflict: Conflict | None
    """The one asked about, else the fact's open one."""
    claims: list[tuple[Claim, Placement]]
    changes: list[Change]
    corrections: list[Claim]
    """Those in force, oldest first. `claims` holds only what the sources say."""


@dataclass(frozen=True)
class RecordStory:
    state: str
    versions: list[Record]
    """Empty once it is erased."""
    claims: list[tuple[Claim, str | None]]
    """Each with the id of the fact that it went into."""
    refused: list[Refused]


def explain(connection: sa.Connection, name: str) -> FactStory | list[RecordStory]:
    """`name` is a fact's or conflict's id, or a record's id, key or URL, which several sources may share."""
    known = follow(connection, name)
    if known:
        conflict = load_conflict(connection, known)
        fact_id = (follow(connection, conflict.fact) if conflict else None) or known
        if fact := load_facts(connection, [fact_id]).get(fact_id):
            conflict = conflict or next(iter(open_conflicts(connection, [fact_id])), None)
            claims = claims_of_facts(connection, [fact_id]).get(fact_id, [])
            ruled = [claim for claim, _ in claims if is_correction_id(claim.id)]
            claims = [placed for placed in claims if not is_correction_id(placed[0].id)]
            return FactStory(fact, conflict, claims, list(changes_of(connection, fact_id)), ruled)
    query = sa.select(records.c.key, records.c.state).where(records.c.scope == SHARED).order_by(records.c.key)
    found = connection.execute(query.where(records.c.key.in_(find_keys(connection, name)))).all()
    if not found:
        raise UsageError(
            f"{known} rested on text that has been erased."
            if known
            else f"There is no fact, conflict or record called {name!r}. `nightwiki facts` and `conflicts` list ids."
        )
    versions = load_versions(connection, [key for key, _ in found])
    return [
        RecordStory(state, versions.get(key, []), claims_of_records(connection, [key]), refusals_of(connection, key))
        for key, state in found
    ]
