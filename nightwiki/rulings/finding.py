"""From an id that a person gave to its fact, conflict and claims."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa

from nightwiki.errors import UsageError
from nightwiki.ledger.claims import claims_of_facts
from nightwiki.ledger.facts import load_conflict, load_facts, open_conflicts
from nightwiki.ledger.registry import follow
from nightwiki.model.correction import Anchor, is_correction_id
from nightwiki.model.fact import Conflict, Fact, Side
from nightwiki.reconciling.topics import Placed
from nightwiki.rulings.enacting import refuse_while_rebuilding


@dataclass(frozen=True, slots=True)
class Case:
    name: str
    """The id that was given, or what it redirects to."""
    fact: Fact
    conflict: Conflict | None
    claims: Sequence[Placed]
    times: Sequence[datetime]

    @property
    def open_conflict(self) -> Conflict:
        if self.conflict is None:
            state = "is already closed" if self.name[0] == "C" else "has no open conflict"
            raise UsageError(f"{self.name} {state}. {self.fact.id} is {self.fact.status}: {self.fact.statement}")
        return self.conflict

    def anchors(self) -> tuple[Anchor, ...]:
        if not self.claims:
            raise UsageError(f"{self.fact.id} has no evidence left, so there is nothing to correct.")
        return anchors_to(self.claims)

    def behind(self, side: Side) -> list[Placed]:
        cited = {(citation.record, citation.quote) for citation in side.citations}
        named = [placed for placed in self.claims if (placed[0].citation.record, placed[0].citation.quote) in cited]
        # One sentence can give both sides.
        labels = {p.answer for c, p in named if c.says.value.key == side.value.key} or {p.answer for _, p in named}
        if not labels:
            raise UsageError(f"The evidence for {self.name} has just changed. Try again after `nightwiki run`.")
        return [placed for placed in self.claims if placed[1].answer in labels]


def find_case(connection: sa.Connection, name: str) -> Case:
    refuse_while_rebuilding(connection)
    known = known_id(connection, name)
    conflict = load_conflict(connection, known)
    fact_id = (follow(connection, conflict.fact) if conflict else None) or known
    fact = load_facts(connection, [fact_id]).get(fact_id)
    if fact is None:
        raise UsageError(f"{known} rested on text that has been erased.")
    # A closed conflict's id must not lead to a later one, whose sides the person has not seen.
    current = next((c for c in open_conflicts(connection, [fact_id]) if conflict is None or c.id == known), None)
    claims = claims_of_facts(connection, [fact_id]).get(fact_id, [])
    evidence = [(c, p) for c, p in claims if not is_correction_id(c.id) or c.says.question]
    return Case(known, fact, current, evidence, [claim.since for claim, _ in claims])


def known_id(connection: sa.Connection, name: str) -> str:
    known = follow(connection, name)
    if known is None:
        raise UsageError(f"There is no fact or conflict called {name[:40]!r}. Their ids look like F12 and C3.")
    return known


def anchors_to(claims: Iterable[Placed]) -> tuple[Anchor, ...]:
    return tuple(Anchor.of(claim) for claim, _ in claims)
