"""Publishing in three steps, which may run in separate processes: stage, verify, commit."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

from nightwiki.errors import NightwikiError
from nightwiki.home import Home
from wiki_repo.checks import Fault
from wiki_repo.committing import Published, UnverifiedError, commit_manifest
from wiki_repo.fetching import catch_up
from wiki_repo.git.repository import Repository
from wiki_repo.intake import take_in_edits
from wiki_repo.pushing import push_wiki
from wiki_repo.staging import Staged, load_manifest, stage
from wiki_repo.state import taken_by
from wiki_repo.verification import verify_manifest

__all__ = [
    "Fault",
    "Published",
    "Staged",
    "UnverifiedError",
    "commit_staged",
    "opened_wiki",
    "publish_wiki",
    "stage_wiki",
    "verify_staged",
]


def stage_wiki(home: Home, night: date) -> Staged:
    """Render the pages that wait into the staging folder. No page depends on the night."""
    with opened_wiki(home) as repository:
        take_in_edits(home, repository)
        manifest = stage(home, repository)
    return manifest.staged if manifest else Staged()


def verify_staged(home: Home) -> list[Fault]:
    with home.ledger.lease():
        manifest = load_manifest(home)
        if not manifest and _is_staged(home):
            with opened_wiki(home) as repository:
                manifest = stage(home, repository)
        return verify_manifest(home, manifest) if manifest else []


def commit_staged(home: Home, night: date) -> Published:
    """Commit what is staged, and push. Raises `UnverifiedError`, and commits nothing, if it does not verify."""
    with opened_wiki(home) as repository:
        manifest = load_manifest(home)
        if _is_staged(home) and not (manifest and manifest.position.head == repository.head()):
            manifest = stage(home, repository)
        published = commit_manifest(home, repository, manifest, night) if manifest else Published()
        return published + push_wiki(home, repository, night)


def publish_wiki(home: Home, night: date) -> Published:
    with home.ledger.lease():
        stage_wiki(home, night)
        return commit_staged(home, night)


def _is_staged(home: Home) -> bool:
    """Perhaps on another machine, and then this one renders the same pages again."""
    with home.ledger.read() as connection:
        return bool(taken_by(connection))


@contextmanager
def opened_wiki(home: Home) -> Iterator[Repository]:
    """The repository, ready to be changed, under the lease."""
    with home.ledger.lease():
        try:
            repository = Repository(home.wiki)
            repository.prepare()
            catch_up(home, repository)
            yield repository
        except OSError as error:
            raise NightwikiError(f"The wiki cannot be written: {error}. The next run carries on.") from error
