"""Markdown files at the configured paths of the default branch."""

import base64
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from urllib.parse import quote

from connectors.drive.markup import from_markdown
from connectors.files.decoding import decode
from connectors.github import convert
from connectors.github.access import Admitted
from connectors.github.client import Client, RefusedError
from connectors.github.convert import Payload
from connectors.github.markup import anchors, visible
from connectors.github.visit import Visit, guarded
from connectors.source import Event, Gone, Listing, Shelved
from connectors.syncing import FEW_DELETIONS

MAX_BYTES = 5 << 20
_SUFFIXES = (".md", ".markdown", ".mdx")
_SYMLINK = "120000"
_EMPTY_REPOSITORY = 409


def matches(path: str, patterns: Sequence[str]) -> bool:
    """A pattern names a file or a folder. Its `*` matches `/` too."""
    forms = {form for pattern in patterns for form in (pattern, pattern.replace("**/", ""))}
    return path.lower().endswith(_SUFFIXES) and any(
        form in ("", ".", path) or fnmatchcase(path, form) or fnmatchcase(path, f"{form}/*") for form in forms
    )


@dataclass
class Tree:
    files: dict[str, Payload] = field(default_factory=dict)
    """The entries that match, by path."""
    is_empty: bool = True


def list_files(client: Client, admitted: Admitted, patterns: Sequence[str]) -> Tree:
    tree = Tree()
    stems = [re.split(r"[*?\[]", "" if pattern == "." else pattern)[0] for pattern in patterns]
    waiting = [("", admitted.details["default_branch"])]
    while waiting:
        folder, name = waiting.pop()
        path = f"{admitted.path}/git/trees/{quote(name)}"
        try:
            listing = client.get(path, recursive=1).data
        except RefusedError as error:
            if error.status == _EMPTY_REPOSITORY:
                return tree
            raise
        # Past 100,000 entries the list is cut, and has to be taken a folder at a time.
        if cut := listing.get("truncated"):
            listing = client.get(path).data
        for entry in listing["tree"]:
            tree.is_empty, inner = False, folder + entry["path"]
            if entry["type"] == "blob" and entry.get("mode") != _SYMLINK and matches(inner, patterns):
                tree.files[inner] = entry
            elif (
                cut and entry["type"] == "tree" and any(inner.startswith(s) or s.startswith(f"{inner}/") for s in stems)
            ):
                waiting.append((f"{inner}/", entry["sha"]))
    return tree


def read_files(visit: Visit) -> Iterator[Event]:
    assert visit.settings.github
    patterns = visit.settings.github.paths_in(visit.admitted.name)
    if not patterns or visit.request.backfill:
        return
    tree, stored = list_files(visit.client, visit.admitted, patterns), visit.admitted.state.files
    before = visit.repository.id_of("file", "")
    for path, entry in sorted(tree.files.items()):
        if stored.get(path) != entry["sha"] or before + path not in visit.held:
            for event in guarded(f"{visit.admitted.name}: {path}", _file(visit, path, entry)):
                if isinstance(event, Shelved):
                    stored[path] = entry["sha"]
                yield event
    paths = (native_id.removeprefix(before) for native_id in visit.held)
    removed = {path for path in paths if matches(path, patterns) and path not in tree.files}
    if removed and not tree.is_empty:
        for path in removed:
            stored.pop(path, None)
        gone = frozenset(before + path for path in removed)
        present = {*visit.held, *(before + path for path in tree.files)} - gone
        # The folder stands for the rest of the tree: a listing without any id would be taken for lost access.
        yield Gone(gone) if len(gone) <= FEW_DELETIONS else Listing(visit.shelf, frozenset({before, *present}))


def _file(visit: Visit, path: str, entry: Payload) -> Iterator[Event]:
    if entry.get("size", 0) > MAX_BYTES:
        raise RefusedError(200, f"larger than the limit of {MAX_BYTES >> 20} MiB for one file")
    details = visit.admitted.details
    blob = visit.client.get(f"{visit.path}/git/blobs/{entry['sha']}").data
    commits = visit.client.get(f"{visit.path}/commits", sha=details["default_branch"], path=path, per_page=1)
    if not commits.data:
        raise RefusedError(200, "GitHub lists no commit for it")
    last = commits.data[0]
    document = from_markdown(visible(decode(base64.b64decode(blob["content"]))), visit.settings)
    native_id = visit.repository.id_of("file", path)
    url = f"{details['html_url']}/blob/{quote(details['default_branch'])}/{quote(path)}"
    # A merged branch brings commits that are older than the version they replace, and a committer's clock can be wrong.
    at = min(datetime.fromisoformat(last["commit"]["committer"]["date"]), visit.admitted.date)
    earlier = visit.held.get(native_id)
    record = convert.build(
        visit.repository,
        {"user": last.get("author") or {"login": last["commit"]["author"]["name"]}, "html_url": url},
        id=native_id,
        kind="page",
        at=max(at, earlier.at) if earlier else at,
        title=document.title or PurePosixPath(path).stem,
        text=document.text,
        fields=dict(document.fields),
        aliases=(f"{visit.repository.name.partition('/')[2]}/{path}",),
        anchors=anchors(document.text, url),
    )
    yield Shelved(visit.shelf, record)
