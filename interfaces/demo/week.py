"""The five nights, and playing one of them."""

from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

from assets.delivering import Delivered, deliver
from connectors.importer import ImportOptions
from connectors.importing import import_paths
from nightwiki.errors import NightwikiError
from nightwiki.home import Home
from orchestration.running import run_night

MONDAY = date(2026, 9, 14)
NIGHTS = {MONDAY + timedelta(days): Path(__file__).with_name(f"night-{days + 1}.jsonl") for days in range(5)}
"""Each file holds what was written up to the evening before its day."""


@dataclass(frozen=True)
class Played:
    records: int
    delivered: Delivered


def play_night(home: Home, night: date) -> Played:
    """What `import`, `run --night` and `digest --send` do."""
    imported = import_paths(home, [NIGHTS[night]], ImportOptions(home.settings))
    if imported.faults:
        raise NightwikiError(f"{NIGHTS[night]} is damaged: {imported.skipped[0].reason}. Install nightwiki again.")
    if failures := run_night(home, night).failures:
        raise NightwikiError("\n".join(f"{failure.step} failed: {failure.reason}" for failure in failures))
    return Played(sum(counts.new_versions for counts in imported.sources.values()), deliver(home))
