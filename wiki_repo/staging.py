"""The staging folder: the files that the next commit changes, and a manifest that is written last."""

import shutil
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from nightwiki.home import Home
from nightwiki.ledger.bodies import from_body, to_body
from nightwiki.ledger.facts import changes_after, last_sequence
from nightwiki.model.fingerprint import fingerprint
from wiki_repo.digests import archived
from wiki_repo.edits import parts_of
from wiki_repo.git.repository import Repository, decode, encode
from wiki_repo.messages import NIGHT_TRAILER, describe
from wiki_repo.pages.outline import Outline
from wiki_repo.rendering import Renderer
from wiki_repo.state import Position, layout_of, load_outlines, load_position, take_work, taken_by, waiting_pages

_MANIFEST = "manifest.json"
_NIGHTLY = f"--grep=^{NIGHT_TRAILER}: "


@dataclass(frozen=True, slots=True)
class Staged:
    rendered: int = 0
    """How many files were rendered. Those that came out the same are not staged."""
    written: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Manifest:
    staged: Staged
    position: Position
    """Its head is the commit that the files were staged against."""
    message: str
    outlines: list[Outline]
    gone: list[str]


def stage(home: Home, repository: Repository) -> Manifest | None:
    """None when there is nothing to do."""
    discard(home)
    with home.ledger.read() as connection:
        position, keys = load_position(connection), waiting_pages(connection)
        everything = not in_step(home, repository, position)
        disturbed = set() if everything else _disturbed(repository, position)
        digests = archived(repository)
        due = everything or keys or fingerprint(digests) != position.digests
        if not (due or disturbed):
            return None
        known = load_outlines(connection)
        owners = {path: page for page, outline in known.items() for path in outline.files}
        if not due and disturbed.isdisjoint([*owners, *position.overviews]):
            return None
        keys |= {f"page:{owners[path]}" for path in disturbed if path in owners}
        renderer = Renderer(connection, home.settings, {} if everything else known, keys)
        # After a kill, what is on disk may be right and yet not committed.
        uncommitted = set(repository.uncommitted())
        rendered, written = _write(home, repository, renderer.subject_pages(), uncommitted)
        overviews = renderer.overviews(digests)
        written += _write(home, repository, overviews.items(), uncommitted)[1]
        wanted = {*overviews, *chain.from_iterable(outline.files for outline in renderer.outlines.values())}
        earlier = {*owners, *position.overviews, *position.begun}
        strays = _strays(repository, earlier | wanted) if everything else set()
        left = [p for p in (earlier | strays) - wanted if p in uncommitted or parts_of(repository, p).generated]
        staged = Staged(rendered + len(overviews), sorted(written), sorted(left))
        changes = changes_after(connection, position.sequence)
        manifest = Manifest(
            staged,
            Position(
                repository.head(),
                last_sequence(connection),
                layout_of(home.settings),
                sorted(overviews),
                fingerprint(digests),
            ),
            describe(changes, renderer.subjects, [*staged.written, *staged.removed]),
            [outline for page, outline in renderer.outlines.items() if known.get(page) != outline],
            sorted(known.keys() - renderer.outlines.keys()),
        )
    body = to_body(manifest)
    with home.ledger.write() as connection:
        take_work(connection, fingerprint(body))
    draft = _file(home, f"{_MANIFEST}.new")
    draft.write_text(body, encoding="utf-8")
    draft.replace(staging_folder(home) / _MANIFEST)
    return manifest


def in_step(home: Home, repository: Repository, position: Position) -> bool:
    """Whether the ledger's outlines describe this repository. If not, every page is rendered."""
    if not position.head or position.layout != layout_of(home.settings):
        return False
    if repository.head() == position.head:
        return True
    later = ("rev-list", "-1", _NIGHTLY, f"{position.head}..HEAD")
    return repository.contains(position.head) and not repository.git(*later)


def staging_folder(home: Home) -> Path:
    return home.path / ".staging"


def load_manifest(home: Home) -> Manifest | None:
    """None too if it is not the latest: a step on another machine has staged or committed since."""
    file = staging_folder(home) / _MANIFEST
    if not file.is_file():
        return None
    body = file.read_text(encoding="utf-8")
    with home.ledger.read() as connection:
        return from_body(Manifest, body) if fingerprint(body) == taken_by(connection) else None


def staged_text(home: Home, path: str) -> str | None:
    file = staging_folder(home) / path
    return decode(file.read_bytes()) if file.is_file() else None


def discard(home: Home) -> None:
    (staging_folder(home) / _MANIFEST).unlink(missing_ok=True)
    shutil.rmtree(staging_folder(home), ignore_errors=True)


def _disturbed(repository: Repository, position: Position) -> set[str]:
    """Markdown files that someone has changed since, other than by writing in a page's own part."""
    assert position.head
    uncommitted = {path for path in repository.uncommitted() if path.endswith(".md")}
    committed = [path for path in repository.changed_since(position.head) if path.endswith(".md")]
    return uncommitted | {path for path in committed if parts_of(repository, path).edited}


def _strays(repository: Repository, accounted: set[str]) -> set[str]:
    """Pages that we committed and the ledger does not know of. A person's copy of a page is not one."""
    unknown = {path for path in repository.pages() if path not in accounted and parts_of(repository, path).generated}
    if not unknown or not repository.head():
        return set()
    return unknown.intersection(repository.git.names("log", "-z", "--format=", "--name-only", "--no-renames", _NIGHTLY))


def _write(
    home: Home, repository: Repository, pages: Iterable[tuple[str, str]], uncommitted: set[str]
) -> tuple[int, list[str]]:
    rendered, written = 0, []
    for path, text in pages:
        rendered += 1
        if path in uncommitted or parts_of(repository, path).generated != text:
            _file(home, path).write_bytes(encode(text))
            written.append(path)
    return rendered, written


def _file(home: Home, path: str) -> Path:
    file = staging_folder(home) / path
    file.parent.mkdir(parents=True, exist_ok=True)
    return file
