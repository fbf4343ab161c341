"""Moving what is staged into the repository, and only then acknowledging its work."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from datetime import date

from nightwiki.errors import NightwikiError
from nightwiki.home import Home
from wiki_repo.checks import Fault
from wiki_repo.edits import BY_HAND, parts_of, put_page, retire_page, unsaved_edits
from wiki_repo.git.repository import Repository
from wiki_repo.messages import signed
from wiki_repo.staging import Manifest, discard, staged_text
from wiki_repo.state import finish_work, load_position, save_outlines, save_position
from wiki_repo.verification import verify_manifest

MOST_FAULTS_SHOWN = 10


@dataclass(frozen=True, slots=True)
class Published:
    commit: str | None = None
    written: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    edited: list[str] = field(default_factory=list)
    """Pages whose generated text a person had changed. Their version is in history, and the page is restored."""
    push_error: str | None = None

    def __add__(self, later: "Published") -> "Published":
        return Published(
            later.commit or self.commit,
            sorted({*self.written, *later.written}),
            sorted({*self.removed, *later.removed}),
            sorted({*self.edited, *later.edited}),
            later.push_error,
        )


class UnverifiedError(NightwikiError):
    def __init__(self, faults: list[Fault]) -> None:
        self.faults = faults
        more = [f"and {len(faults) - MOST_FAULTS_SHOWN} more"] if len(faults) > MOST_FAULTS_SHOWN else []
        lines = ["Nothing was committed to the wiki, because it does not verify:", *faults[:MOST_FAULTS_SHOWN], *more]
        super().__init__("\n  ".join(map(str, lines)))


def commit_manifest(home: Home, repository: Repository, manifest: Manifest, night: date) -> Published:
    if faults := verify_manifest(home, manifest):
        raise UnverifiedError(faults)
    staged, sequence = manifest.staged, manifest.position.sequence
    paths = [*staged.written, *staged.removed]
    edited = [path for path in paths if (parts := parts_of(repository, path)).generated and parts.edited]
    kept = _save_edits(repository, staged.written, sequence)
    with home.ledger.write() as connection:
        before = load_position(connection)
        save_position(connection, replace(before, head=None, begun=sorted({*before.begun, *staged.written})))
    for path in staged.written:
        put_page(repository, path, staged_text(home, path) or "")
    for path in staged.removed:
        retire_page(repository, path)
    message = manifest.message if manifest.position.head else _first(manifest.message)
    commit = repository.commit(paths, signed(message, sequence, night)) if paths else None
    with home.ledger.write() as connection:
        save_outlines(connection, manifest.outlines, manifest.gone)
        save_position(connection, replace(manifest.position, head=repository.head()))
        finish_work(connection)
    discard(home)
    return Published(commit or kept, staged.written, staged.removed, edited)


def _save_edits(repository: Repository, about_to_write: Collection[str], sequence: int) -> str | None:
    if not (paths := unsaved_edits(repository, about_to_write)):
        return None
    message = signed("\n".join(["Keep edits made by hand", "", *paths]), sequence)
    return repository.commit(paths, message, author=BY_HAND)


def _first(message: str) -> str:
    return f"Start the wiki\n\n{message}" if message.startswith("Update") else "Start the wiki"
