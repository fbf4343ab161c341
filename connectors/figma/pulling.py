"""One pull. Comments have no date filter and no edit time, so each file's are fetched whole and compared."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta

from pydantic import BaseModel

from connectors.figma.client import FigmaClient, ItemError, Json, NoAccessError
from connectors.figma.convert import File, comment_id, comment_record, created, file_url, version_id, version_record
from connectors.source import Checkpoint, Event, Failure, Gone, Listing, Pull, Record, Shelved, SourceError
from nightwiki.config.figma import FigmaSettings
from nightwiki.model.cleaning import clean_text

NAMED_LATER = timedelta(days=3)
"""An old autosave can be given a name. A night looks this far behind its cursor, and the sweep further."""
FEW_FILES = 3
"""When more than these close at once, it may be lost access."""

_MALFORMED = (LookupError, TypeError, ValueError, AttributeError)


class Seen(BaseModel):
    floor: datetime
    """Threads that ended before this are not read."""
    versions_read: datetime | None = None
    folder: str | None = None
    """The configured folder that it was found under."""


class Pulling:
    def __init__(self, client: FigmaClient, settings: FigmaSettings, request: Pull) -> None:
        self.client, self.settings, self.request = client, settings, request
        self.files = {key: Seen.model_validate(seen) for key, seen in request.state.get("files", {}).items()}
        self.listed: dict[str, tuple[File, str]] = {}
        self.answered = False

    def events(self) -> Iterator[Event]:
        reasons = []
        for event in self._events():
            reasons += [event.reason] if isinstance(event, Failure) else []
            yield event
        if reasons and not self.answered:
            raise SourceError(f"none of its files could be read ({reasons[0]})")

    def _events(self) -> Iterator[Event]:
        for folder in self.settings.folders:
            try:
                self.listed |= {file.key: (file, folder) for file in self.client.files_under(folder)}
            except (ItemError, *_MALFORMED) as error:
                yield Failure(f"folder:{folder}", f"folder {folder}: {_why(error)}")
        for key in dict.fromkeys([*self.settings.files, *self.listed]):
            try:
                yield from self._file(key)
            except (ItemError, *_MALFORMED) as error:
                yield Failure(key, f"{file_url(key)}: {_why(error)}")
            yield self._checkpoint()
        yield from self._departures()
        yield self._checkpoint()

    def _checkpoint(self) -> Checkpoint:
        return Checkpoint({"files": {key: seen.model_dump(mode="json") for key, seen in self.files.items()}})

    def _file(self, key: str) -> Iterator[Event]:
        file, folder = self.listed.get(key) or (self.client.file(key), None)
        seen = self.files.setdefault(key, Seen(floor=self.request.since))
        seen.floor, seen.folder = min(seen.floor, self.request.since), folder
        yield from self._comments(file, seen.floor)
        yield from self._versions(file, seen)

    def _comments(self, file: File, floor: datetime) -> Iterator[Event]:
        comments = self.client.comments(file.key)
        self.answered = True
        held = {stored.id for stored in self.request.known.on(file.key)}
        threads: dict[str, list[Json]] = defaultdict(list)
        for comment in comments:
            threads[comment.get("parent_id") or comment["id"]].append(comment)
        for first, thread in threads.items():
            try:
                # A new reply needs its whole thread, however old.
                thread.sort(key=lambda comment: (bool(comment.get("parent_id")), created(comment)))
                records = [comment_record(file, comment, thread[0]) for comment in thread]
            except _MALFORMED as error:
                yield Failure(comment_id(file.key, first), f"{file_url(file.key)}#{first}: {_why(error)}")
                continue
            if any(record.id in held or self._is_wanted(record.at, floor) for record in records):
                yield from (Shelved(file.key, self._dated(record)) for record in records)
        if not self.request.backfill:
            yield Listing(file.key, frozenset(comment_id(file.key, comment["id"]) for comment in comments))

    def _versions(self, file: File, seen: Seen) -> Iterator[Event]:
        start, shelf = seen.floor, f"{file.key}/versions"
        if seen.versions_read:
            start = max(start, seen.versions_read - NAMED_LATER)
        if self.request.sweep:
            start = min(start, self.request.since)
        held = {stored.id for stored in self.request.known.on(shelf)}
        for version in self.client.versions(file.key):
            if created(version) < start:
                break
            if record := version_record(file, version):
                if self._is_wanted(record.at, start):
                    yield Shelved(shelf, self._dated(record))
            elif (unnamed := version_id(file.key, version["id"])) in held:
                yield Gone(frozenset({unnamed}))
        seen.versions_read = self.request.until

    def _is_wanted(self, at: datetime, floor: datetime) -> bool:
        return at >= floor and not (self.request.backfill and at >= self.request.until)

    def _dated(self, record: Record) -> Record:
        """Figma does not say when text was edited, so an edit dates from the night that finds it."""
        if not (stored := self.request.known.latest(record.id)):
            return record
        edited = stored.text != clean_text(record.text)
        return record.model_copy(update={"at": max(stored.at, self.request.until) if edited else stored.at})

    def _departures(self) -> Iterator[Event]:
        """A file that has left a folder which still lists others, and cannot be opened, is no longer for everyone."""
        listing = {folder for _, folder in self.listed.values()}
        closed: dict[str, frozenset[str]] = {}
        for key, seen in list(self.files.items()):
            if seen.folder not in listing or key in self.listed or key in self.settings.files:
                continue
            try:
                self.client.comments(key)
            except NoAccessError:
                shelves = (key, f"{key}/versions")
                closed[key] = frozenset(stored.id for shelf in shelves for stored in self.request.known.on(shelf))
            except ItemError as error:
                yield Failure(key, f"{file_url(key)}: {error}")
            else:
                del self.files[key]
        too_many = sum(map(bool, closed.values())) > FEW_FILES
        for key, ids in closed.items():
            if too_many and ids:
                # Left to the guard against mass deletion, which takes no notice of an empty listing.
                yield from (Listing(shelf, frozenset({key})) for shelf in (key, f"{key}/versions"))
            else:
                yield Gone(ids, private=True)
                del self.files[key]


def _why(error: Exception) -> str:
    if isinstance(error, ItemError):
        return str(error)
    return f"Figma's answer has an unexpected form ({type(error).__name__})"
