"""A nightwiki source that reads a folder of text notes."""

from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from connectors.source import Checkpoint, Event, Failure, Finding, Listing, Pull, Record, Shelved, Source, SourceError

SHELF = "folder"


def open_source(settings: Mapping[str, Any], secrets: Mapping[str, str]) -> Source:
    if "folder" not in settings:
        raise SourceError("[sources.notes] needs a folder")
    return Notes(Path(settings["folder"]).expanduser())


class Notes:
    name = "notes"
    site = ""
    history_days = 90
    sweep_days = 1

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def check(self) -> Iterator[Finding]:
        if self.folder.is_dir():
            yield Finding(True, f"{self.folder} can be read")
        else:
            yield Finding(False, f"{self.folder} is missing", "Create it, or change the folder in [sources.notes].")

    def pull(self, request: Pull) -> Iterator[Event]:
        if not self.folder.is_dir():
            raise SourceError(f"the folder {self.folder} is missing")
        stamps = {path.name: path.stat().st_mtime for path in sorted(self.folder.glob("*.txt"))}
        for name, stamp in stamps.items():
            at = datetime.fromtimestamp(stamp, UTC)
            changed = request.state.get(name) != stamp or name in request.retry
            if request.since <= at < request.until if request.backfill else changed:
                yield self._read(name, at)
        if request.sweep:
            yield Listing(SHELF, frozenset(stamps))
        yield Checkpoint(stamps)

    def _read(self, name: str, at: datetime) -> Event:
        try:
            text = (self.folder / name).read_text(encoding="utf-8")
        except (OSError, UnicodeDecodeError) as error:
            return Failure(name, str(error))
        return Shelved(SHELF, Record(source=self.name, id=name, kind="page", at=at, title=Path(name).stem, text=text))
