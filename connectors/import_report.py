"""What an import stored and what it left out."""

from collections import Counter
from dataclasses import dataclass, field

from connectors.importer import Skipped
from nightwiki.model.scope import Scope

MOST_PLACES = 5


@dataclass
class SourceCounts:
    kinds: Counter[str] = field(default_factory=Counter)
    """The records that were found, by kind. One with several versions counts once."""
    threads: int = 0
    """The records that have a reply or a comment."""
    new: int = 0
    """Records that the ledger did not have."""
    edited: int = 0
    """Further versions of a record, deletions among them."""
    unchanged: int = 0
    """Versions that the ledger already had."""
    refused: int = 0
    """Versions of forgotten or private records, which stay erased."""

    @property
    def new_versions(self) -> int:
        return self.new + self.edited


@dataclass
class SessionCounts:
    new: int = 0
    grown: int = 0
    unchanged: int = 0


@dataclass
class SkippedGroup:
    reason: str
    fault: bool
    count: int = 0
    places: list[str] = field(default_factory=list)
    """The first few."""


@dataclass
class ImportReport:
    sources: dict[str, SourceCounts] = field(default_factory=dict)
    sessions: dict[Scope, SessionCounts] = field(default_factory=dict)
    _groups: dict[tuple[str, bool], SkippedGroup] = field(default_factory=dict, repr=False)

    @property
    def skipped(self) -> list[SkippedGroup]:
        """Faults first, then by number."""
        return sorted(self._groups.values(), key=lambda group: (not group.fault, -group.count))

    @property
    def faults(self) -> int:
        """How many things should have been read and were not."""
        return sum(group.count for group in self._groups.values() if group.fault)

    def skip(self, item: Skipped) -> None:
        group = self._groups.setdefault((item.reason, item.fault), SkippedGroup(item.reason, item.fault))
        group.count += 1
        if len(group.places) < MOST_PLACES:
            group.places.append(item.where)
