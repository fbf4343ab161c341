"""A change: one row of what moved."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal, get_args

from nightwiki.model.fact import Conflict, Fact

Cause = Literal["correction", "source", "backfill", "reader"]
CAUSES: tuple[Cause, ...] = get_args(Cause)
"""From the most to the least newsworthy. The digest only summarises the last two."""

ChangeKind = Literal["added", "changed", "withdrawn", "opened", "closed"]


@dataclass(frozen=True, slots=True)
class Change:
    kind: ChangeKind
    """The first three are a fact's, the last two a conflict's."""
    cause: Cause
    night: date
    happened: datetime
    """In source time. Long before `night`, it is history that we only just learned."""
    fact: Fact
    """As it stood after the change."""
    before: Fact | None = None
    conflict: Conflict | None = None
    sequence: int = 0
