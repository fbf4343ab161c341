"""`nightwiki import`: offering files to the importers and storing what they read."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import sqlalchemy as sa

from connectors import record_files
from connectors.drive import export as documents
from connectors.drive.document import SOURCE
from connectors.drive.identity import Place
from connectors.files.offering import offer
from connectors.files.walking import export_files
from connectors.github import export as github
from connectors.import_report import ImportReport, SourceCounts
from connectors.importer import ExportFile, Importer, ImportOptions, Skipped
from connectors.jira import export as jira
from connectors.notion import export as notion
from connectors.slack import export as slack
from connectors.transcripts.export import Transcripts
from nightwiki.errors import UsageError
from nightwiki.home import Home
from nightwiki.ledger.database import Ledger
from nightwiki.ledger.records import StoreCounts, store_records
from nightwiki.ledger.schema import records
from nightwiki.ledger.versions import load_latest
from nightwiki.model.record import Record, record_key

__all__ = ["ImportReport", "import_paths"]

EXPORTS: tuple[Importer, ...] = (slack, jira, github, notion)
"""Offered files in this order, after record files and transcripts. Documents come last, since they take any text."""
BATCH_RECORDS = 2000
BATCH_CHARACTERS = 20_000_000


def import_paths(
    home: Home, paths: Sequence[Path], options: ImportOptions, progress: Callable[[int], None] | None = None
) -> ImportReport:
    """Store all that can be read. After each batch, `progress` is told how many versions were in it."""
    if missing := [str(path) for path in paths if not path.exists()]:
        raise UsageError(f"Nothing was imported, because there is no {', '.join(missing)}")
    store = _Store(home.ledger, progress)
    importers: list[Importer] = [record_files, Transcripts(home, store.report), *EXPORTS, _Documents(home.ledger)]
    for path in paths:
        with export_files(path) as found:
            if not found:
                store.add(Skipped(str(path), "there are no files in it"))
            for item in offer(_without_own_output(found, home.wiki, path), importers, options):
                store.add(item)
        store.flush()
    return store.report


def _without_own_output(found: list[ExportFile | Skipped], wiki: Path, named: Path) -> list[ExportFile | Skipped]:
    root = named.resolve()
    if not (wiki.is_relative_to(root) or root.is_relative_to(wiki)):
        return found
    return [
        Skipped(item.origin, "a page of this home's own wiki", fault=False)
        if isinstance(item, ExportFile) and (root / item.path).is_relative_to(wiki)
        else item
        for item in found
    ]


@dataclass(frozen=True)
class _Documents:
    """The document importer, told what the ledger holds so that a file keeps its id from one import to the next."""

    ledger: Ledger

    def recognise(self, files: Sequence[ExportFile]) -> list[ExportFile]:
        return documents.recognise(files)

    def read(self, files: Sequence[ExportFile], options: ImportOptions) -> Iterator[Record | Skipped]:
        query = sa.select(records.c.native_id, records.c.container).where(
            records.c.source == SOURCE, records.c.kind == "page", records.c.shelf.is_(None)
        )
        with self.ledger.read() as connection:
            places = [Place(name, folder or None) for name, folder in connection.execute(query.order_by(records.c.key))]
        return documents.read(files, options, documents.Earlier(places, self._latest))

    def _latest(self, native_id: str) -> Record | None:
        with self.ledger.read() as connection:
            latest = load_latest(connection, [record_key(SOURCE, "", native_id)])
        return next(iter(latest.values()), None)


class _Store:
    def __init__(self, ledger: Ledger, progress: Callable[[int], None] | None) -> None:
        self.report = ImportReport()
        self._ledger, self._progress = ledger, progress
        self._batch: list[Record] = []
        self._characters = 0
        self._seen: set[tuple[str, str, str]] = set()
        self._parents: set[tuple[str, str, str]] = set()

    def add(self, item: Record | Skipped) -> None:
        if isinstance(item, Skipped):
            self.report.skip(item)
            return
        self._batch.append(item)
        self._characters += len(item.text)
        if len(self._batch) >= BATCH_RECORDS or self._characters >= BATCH_CHARACTERS:
            self.flush()

    def flush(self) -> None:
        by_source: dict[str, list[Record]] = defaultdict(list)
        for record in self._batch:
            by_source[record.source].append(record)
        with self._ledger.write() as connection:
            for source, batch in by_source.items():
                self._count(source, batch, store_records(connection, batch))
        if self._progress and self._batch:
            self._progress(len(self._batch))
        self._batch, self._characters = [], 0

    def _count(self, source: str, batch: list[Record], stored: StoreCounts) -> None:
        counts = self.report.sources.setdefault(source, SourceCounts())
        counts.new += stored.new
        counts.edited += stored.edited
        counts.unchanged += stored.unchanged
        counts.refused += stored.refused
        for record in batch:
            if (key := (source, record.site, record.id)) not in self._seen:
                self._seen.add(key)
                counts.kinds[record.kind] += 1
            if (
                record.parent
                and record.parent != record.id
                and (key := (source, record.site, record.parent)) not in self._parents
            ):
                self._parents.add(key)
                counts.threads += 1
