"""One pull: walk the folders, read what changed, and say what is gone."""

from collections import defaultdict
from collections.abc import Generator, Iterator
from datetime import datetime, timedelta

from pydantic import ValidationError

from connectors.drive.client import Client, RefusedError
from connectors.drive.content import fetch_document
from connectors.drive.convert import Comment, page_record, thread_records
from connectors.drive.document import Document
from connectors.drive.state import Seen, State, signature
from connectors.drive.tree import Found, Tree
from connectors.files.decoding import BadFileError
from connectors.retrying import GaveUpError
from connectors.source import Checkpoint, Event, Failure, Gone, Listing, Pull, Shelved
from nightwiki.config.settings import Settings

ACTIVE = timedelta(days=14)
"""Drive does not tell of new comments, so a file is asked for them each night for this long after any activity."""
FILES_PER_CHECKPOINT = 50
MOST_FAILURES_IN_A_ROW = 4


class Puller:
    def __init__(self, client: Client, settings: Settings, request: Pull, tree: Tree) -> None:
        self._client, self._settings, self._request, self._tree = client, settings, request, tree
        self._state = State.model_validate(request.state)
        self._retry = set(request.retry)
        self._stored: dict[str | None, set[str]] = defaultdict(set)
        """The ids in the ledger, by parent."""
        for shelf in request.known.shelves():
            for stored in request.known.on(shelf):
                self._stored[stored.parent].add(stored.id)

    def events(self) -> Iterator[Event]:
        tree = self._tree
        yield from self._withdraw()
        yield from (Failure(shelf, reason) for shelf, reason in tree.failed.items())
        yield from self._read_all()
        yield self._checkpoint()
        if not self._request.backfill:
            # A file that moved between shelves is in every listing, so it is never missed on the way.
            present = frozenset({*tree.documents, *tree.listed})
            yield from (Listing(shelf, present, top_level=True) for shelf in sorted(tree.listed - tree.failed.keys()))

    def _withdraw(self) -> Iterator[Gone]:
        """Erase what is restricted now, and forget the files that the walk did not meet."""
        tree, state = self._tree, self._state
        private = tree.restricted & (self._stored[None] | state.files.keys())
        for file_id in [name for name in state.files if name not in tree.documents]:
            shelf = state.files[file_id].shelf
            if file_id in private or not tree.restricted.isdisjoint(state.folders_above(file_id)):
                private.add(file_id)
            elif shelf not in tree.listed or shelf in tree.failed:
                continue
            elif self._look_again(file_id, shelf):
                private.add(file_id)
            if file_id not in tree.documents:
                del state.files[file_id]
        kept = {folder for file_id in state.files for folder in state.folders_above(file_id)}
        state.parents = {name: parent for name, parent in state.parents.items() if name in kept}
        state.parents |= {name: found.parent for name, found in tree.folders.items() if found.parent}
        if private:
            yield Gone(frozenset(private), private=True)

    def _look_again(self, file_id: str, shelf: str) -> bool:
        """Ask for a missing file by its id, since a listing can lag. True when it has become restricted."""
        try:
            item = self._client.item(file_id)
        except RefusedError as error:
            if error.status != 404:
                self._tree.failed[shelf] = f"a file is missing from it, and {error}"
            return False
        if item.is_restricted or not self._tree.restricted.isdisjoint(item.parents):
            return True
        for parent in item.parents:
            if parent in self._tree.folders and not item.trashed and item.is_document:
                self._tree.documents[file_id] = self._tree.folders[parent].child(item)
        return False

    def _read_all(self) -> Iterator[Event]:
        failures = read = 0
        # What failed before comes last, so that it cannot keep the rest from being read.
        for found in sorted(self._tree.documents.values(), key=lambda found: found.item.id in self._retry):
            item = found.item
            try:
                if not (yield from self._read(found)):
                    continue
                failures, read = 0, read + 1
            except (RefusedError, ValidationError, GaveUpError) as error:
                reason = "Google's answer was not as expected" if isinstance(error, ValidationError) else error
                yield Failure(item.id, f"{item.name}: {reason}")
                failures += isinstance(error, GaveUpError) and item.id not in self._retry
                if failures >= MOST_FAILURES_IN_A_ROW:
                    yield self._checkpoint()
                    raise
            else:
                # The checkpoint holds every file, so a large one is written less often.
                if read >= max(FILES_PER_CHECKPOINT, len(self._state.files) // 20):
                    read = 0
                    yield self._checkpoint()

    def _read(self, found: Found) -> Generator[Event, None, bool]:
        """Whether anything had to be asked of Drive."""
        item, request = found.item, self._request
        seen = self._state.files.get(item.id)
        edited = item.modified_time or request.until
        if request.backfill:
            if min(edited, item.created_time or edited) > request.until:
                return False
            changed = item.id not in self._stored[None] or request.since <= edited <= request.until
        else:
            changed = not seen or seen.signature != signature(found) or bool(seen.fault and request.sweep)
        fault = seen.fault if seen else None
        if changed:
            fault = yield from self._page(found)
        if fault:
            yield Failure(item.id, f"{item.name}: {fault}")
        if seen and not changed and not self._may_have_comments(found, seen):
            return False
        # Noted first, so that the content is not fetched again when only the comments fail.
        now = Seen(shelf=found.shelf, parent=found.parent, signature=signature(found), active=edited, fault=fault)
        self._state.files[item.id] = now
        commented = yield from self._comments(found)
        now.version, now.active = item.version, max(edited, commented or edited)
        return True

    def _may_have_comments(self, found: Found, seen: Seen) -> bool:
        if self._request.sweep or found.item.id in self._retry:
            return True
        return seen.version != found.item.version or self._request.until - seen.active < ACTIVE

    def _page(self, found: Found) -> Generator[Event, None, str | None]:
        """What is wrong with the file, when that will last. Its earlier text, or else its name, is kept."""
        document, fault = Document(""), None
        try:
            document = fetch_document(self._client, found.item, self._settings)
        except BadFileError as error:
            fault = error.reason
        except RefusedError as error:
            if error.status != 403:
                raise
            fault = str(error)
        if fault and (earlier := self._request.known.latest(found.item.id)):
            yield Shelved(found.shelf, earlier.model_copy(update={"container": found.folder}))
        else:
            yield Shelved(found.shelf, page_record(found.item, found.folder, document, self._request.until))
        return fault

    def _comments(self, found: Found) -> Generator[Event, None, datetime | None]:
        """The time of the newest."""
        item, request = found.item, self._request
        since = self._state.since.setdefault(found.shelf, request.since)
        try:
            comments = [Comment.model_validate(payload) for payload in self._client.comments(item)]
        except RefusedError as error:
            if error.status == 403 and not item.capabilities.can_comment:
                return None  # a viewer may not see them, which `doctor` reports
            raise
        threads, present = self._stored[item.id], set[str]()
        for comment in comments:
            records = thread_records(item, found.folder, comment, threads)
            present.update(record.id for record in records)
            in_range = comment.modified_time >= since and not (
                request.backfill and comment.created_time > request.until
            )
            if in_range or (records and records[0].id in threads and not request.backfill):
                yield from (Shelved(found.shelf, record) for record in records)
        # Replies first: once their comment is deleted, nothing leads to them.
        for parent in (*sorted(threads), item.id):
            if self._stored[parent] - present and item.capabilities.can_comment and not request.backfill:
                yield Listing(found.shelf, frozenset(present), parent=parent)
        return max((comment.modified_time for comment in comments), default=None)

    def _checkpoint(self) -> Checkpoint:
        return Checkpoint(self._state.model_dump(mode="json", exclude_defaults=True))
