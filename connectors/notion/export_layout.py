"""What the names in an export say: ids, titles, and which page or database holds which."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from connectors.importer import ExportFile

_NAME = re.compile(r"(?:(.*)[ _+-])?([0-9a-f]{32})(_all)?(?: ?\(\d+\)| copy)?\.(md|csv)", re.IGNORECASE | re.DOTALL)
# A folder has the whole id, or none, or its two ends where two siblings share a title.
_FOLDER = re.compile(r"(.*?)(?: ([0-9a-f]{32})| ([0-9a-f]{4})-([0-9a-f]{4}))?", re.DOTALL)
_PACKAGING = re.compile(r".*\.zip|(?:.*_)?Export(?:Block)?-[0-9a-f-]{32,36}(?:-Part-\d+)?", re.IGNORECASE)


@dataclass(frozen=True)
class Entry:
    """A page's Markdown file or a database's CSV file."""

    file: ExportFile
    id: str
    name: str
    """The title, perhaps cut short."""
    is_database: bool
    has_all_rows: bool
    folders: tuple[str, ...]
    """Without the parts that a large export is split into, since a page and its children can be in different ones."""


def entry_of(file: ExportFile) -> Entry | None:
    if not (found := _NAME.fullmatch(file.path.name)):
        return None
    folders = tuple(part for part in file.path.parent.parts if not _PACKAGING.fullmatch(part))
    return Entry(file, found[2].lower(), (found[1] or "").strip(), found[4].lower() == "csv", bool(found[3]), folders)


class Layout:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self._by_id: dict[str, Entry] = {}
        self._by_name: dict[tuple[tuple[str, ...], str], list[Entry]] = defaultdict(list)
        for entry in sorted(entries, key=lambda entry: not entry.is_database):
            self._by_id.setdefault(entry.id, entry)
            self._by_name[entry.folders, entry.name.rstrip(".")].append(entry)

    def holder(self, entry: Entry) -> tuple[str, str] | None:
        """The id and name of the page or database whose folder this is in."""
        if not entry.folders or not (folder := _FOLDER.fullmatch(entry.folders[-1])):
            return None
        name, whole, start, end = folder.groups("")
        if whole:
            return whole, self._by_id[whole].name if whole in self._by_id else name
        # A title can end in what looks like a short id, such as "Plan 2025-2026".
        siblings = self._by_name.get((entry.folders[:-1], entry.folders[-1].strip().rstrip("."))) or [
            other
            for other in self._by_name.get((entry.folders[:-1], name.strip().rstrip(".")), [])
            if other.id.startswith(start) and other.id.endswith(end)
        ]
        return (siblings[0].id, siblings[0].name) if siblings else None
