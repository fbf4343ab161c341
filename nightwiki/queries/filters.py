"""What a search is limited to."""

from dataclasses import dataclass
from datetime import date

FACT_TYPES = ("fact", "decision", "work")
PASSAGE_TYPES = ("passage", "message", "page", "ticket", "session")
TYPES = FACT_TYPES + PASSAGE_TYPES


@dataclass(frozen=True)
class Filters:
    """A fact passes the days and the source when one of its citations does."""

    since: date | None = None
    until: date | None = None
    """Both days are included, and are days in the team's time zone."""
    project: str | None = None
    """A subject's name or alias, declared or inferred."""
    source: str | None = None
    type: str | None = None
    """One of `TYPES`."""


NO_FILTERS = Filters()
