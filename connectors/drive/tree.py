"""What is in the chosen folders now.

Every night walks all the metadata. The change feed would be cheaper, but it has no folder filter, is split by drive,
and says nothing of the files in a folder that was moved, shared or trashed.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from connectors.drive.client import Client, RefusedError
from connectors.drive.item import FOLDER, SHORTCUT, Item
from connectors.retrying import GaveUpError
from connectors.source import SourceError
from nightwiki.config.drive import drive_address

LOOSE = "shared"
"""The shelf of files that were shared one by one."""
FOLDERS_PER_QUERY = 20
NOT_SHARED = "it does not exist or is not shared with the service account"


@dataclass(frozen=True)
class Found:
    item: Item
    shelf: str
    parent: str | None = None
    """The id of the folder that it, or a shortcut to it, is in."""
    folder: str | None = None
    """The names of the folders that lead to it."""

    def child(self, item: Item) -> "Found":
        return Found(item, self.shelf, self.item.id, "/".join(filter(None, (self.folder, self.item.name))))


@dataclass
class Tree:
    documents: dict[str, Found] = field(default_factory=dict)
    folders: dict[str, Found] = field(default_factory=dict)
    restricted: set[str] = field(default_factory=set)
    listed: set[str] = field(default_factory=set)
    """The shelves in which something was seen, if only trash. An empty one may have lost its access."""
    failed: dict[str, str] = field(default_factory=dict)
    """The shelves that could not be listed to the end, and why."""


def find_root(client: Client, address: str) -> Item:
    item = client.item(*drive_address(address))
    if target := item.shortcut_details:
        item = client.item(target.target_id, target.target_resource_key)
    # The top folder of every shared drive is called "Drive".
    return item.model_copy(update={"name": client.drive_name(item.id)}) if item.id == item.drive_id else item


def walk(client: Client, addresses: Sequence[str]) -> Tree:
    walker = _Walker(client)
    if addresses:
        walker.named(addresses)
    else:
        walker.all_shared()
    walker.follow_shortcuts()
    return walker.tree


class _Walker:
    def __init__(self, client: Client) -> None:
        self.tree = Tree()
        self._client = client
        self._shortcuts: list[Found] = []
        self._named: set[str] = set()

    def named(self, addresses: Sequence[str]) -> None:
        roots = []
        for address in addresses:
            try:
                roots.append(find_root(self._client, address))
            except RefusedError as error:
                self.tree.failed[drive_address(address)[0]] = NOT_SHARED if error.status == 404 else str(error)
        if not roots:
            name, reason = next(iter(self.tree.failed.items()))
            raise SourceError(f"none of its folders can be opened ({name}: {reason})")
        self._named = {root.id for root in roots}
        self._descend([Found(root, root.id) for root in roots])

    def all_shared(self) -> None:
        try:
            items = sorted([*self._client.drives(), *self._client.shared_with_me()], key=lambda item: item.id)
        except RefusedError as error:
            raise SourceError(f"what is shared with it cannot be listed: {error}") from None
        if not items:
            raise SourceError(f"nothing is shared with its service account, {self._client.account}")
        # Sharing a thing with the service account names it, unless that came with the folder around it.
        folders = {item.id for item in items if item.is_folder}
        tops = [item for item in items if folders.isdisjoint(item.parents)]
        self._named = {item.id for item in tops if item.is_folder}
        self._descend([Found(item, item.id) for item in tops if item.is_folder])
        if loose := [Found(item, LOOSE) for item in tops if not item.is_folder]:
            self.tree.listed.add(LOOSE)
            self._descend(loose)

    def follow_shortcuts(self) -> None:
        """Last of all, so that a file which is also in a chosen folder is known by its real place."""
        while self._shortcuts:
            shortcut = self._shortcuts.pop(0)
            target = shortcut.item.shortcut_details
            if not target or self._has(target.target_id):
                continue
            likely = shortcut.item.model_copy(update={"mime_type": target.target_mime_type})
            if not (likely.is_document or likely.mime_type == FOLDER):
                continue
            try:
                item = self._client.item(target.target_id, target.target_resource_key)
            except RefusedError:
                continue
            except GaveUpError as error:
                self.tree.failed[shortcut.shelf] = str(error)
                continue
            if item.shared or item.drive_id:
                self._descend([Found(item, shortcut.shelf, shortcut.parent, shortcut.folder)])
            else:
                self.tree.restricted.add(item.id)  # only the user that we read as can open it

    def _has(self, item_id: str) -> bool:
        return item_id in self.tree.documents or item_id in self.tree.folders or item_id in self.tree.restricted

    def _descend(self, level: list[Found]) -> None:
        while level:
            by_drive: dict[str | None, list[Found]] = defaultdict(list)
            for found in level:
                if self._take(found):
                    by_drive[found.item.drive_id].append(found)
            level = [
                child
                for folders in by_drive.values()
                for start in range(0, len(folders), FOLDERS_PER_QUERY)
                for child in self._children(folders[start : start + FOLDERS_PER_QUERY])
            ]

    def _take(self, found: Found) -> bool:
        """Note it, and say whether it is a folder to look into."""
        item = found.item
        if found.parent or item.trashed or not item.is_folder:
            self.tree.listed.add(found.shelf)
        if item.trashed or self._has(item.id):
            return False
        if item.is_restricted and not (item.is_folder and item.id in self._named):
            self.tree.restricted.add(item.id)
        elif item.is_folder:
            self.tree.folders[item.id] = found
            return True
        elif item.mime_type == SHORTCUT:
            self._shortcuts.append(found)
        elif item.is_document:
            self.tree.documents[item.id] = found
        return False

    def _children(self, folders: list[Found]) -> Iterator[Found]:
        try:
            items = self._client.children([folder.item for folder in folders])
        except RefusedError as error:
            items = []
            if len(folders) == 1:
                self.tree.failed[folders[0].shelf] = f"the folder {folders[0].item.name} cannot be listed: {error}"
        if not items and len(folders) > 1:
            # One folder may have spoilt the answer for all.
            for folder in folders:
                yield from self._children([folder])
        by_id = {folder.item.id: folder for folder in folders}
        for item in sorted(items, key=lambda item: item.id):
            yield next((by_id[parent] for parent in item.parents if parent in by_id), folders[0]).child(item)
