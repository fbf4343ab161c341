"""Keeping delivered digests in the wiki."""

from dataclasses import replace
from datetime import date
from itertools import count

from nightwiki.home import Home
from nightwiki.masking import holds_secret, mask_secrets
from nightwiki.model.fingerprint import fingerprint
from wiki_repo.committing import commit_manifest
from wiki_repo.digests import archived, digest_path
from wiki_repo.edits import parts_of, put_page, unsaved_edits
from wiki_repo.git.repository import Repository
from wiki_repo.messages import signed
from wiki_repo.pages.index import index_pages
from wiki_repo.publishing import opened_wiki
from wiki_repo.pushing import push_wiki
from wiki_repo.rendering import style_of
from wiki_repo.staging import in_step, stage
from wiki_repo.state import load_outlines, load_position, save_position


def archive_digest(home: Home, day: date, markdown: str) -> str:
    """Commit a digest and give its path in the wiki. If the push fails, the next run reports and repeats it."""
    text = f"{(mask_secrets(markdown) if holds_secret(markdown) else markdown).rstrip()}\n"
    with opened_wiki(home) as repository:
        with home.ledger.read() as connection:
            behind = not in_step(home, repository, load_position(connection))
        if behind:
            if manifest := stage(home, repository):
                commit_manifest(home, repository, manifest, day)
            # The remote may hold digests that a deleted folder lost, and their names are taken.
            push_wiki(home, repository, day)
        paths = (digest_path(day, number) for number in count(1))
        path = next(path for path in paths if repository.read(path) in (None, text))
        repository.write(path, text)
        _commit_with_index(home, repository, path, day)
        push_wiki(home, repository, day)
    return path


def _commit_with_index(home: Home, repository: Repository, digest: str, day: date) -> None:
    with home.ledger.read() as connection:
        position, outlines = load_position(connection), load_outlines(connection)
    digests = archived(repository, also=digest)
    pages = index_pages(outlines.values(), digests, style_of(home.settings))
    # A page that someone has changed is left to the next run, which keeps their version and reports it.
    theirs = set(unsaved_edits(repository, pages))
    free = [p for p in pages if p not in theirs and not (repository.read(p) and parts_of(repository, p).edited)]
    for path in free:
        put_page(repository, path, pages[path])
    repository.commit([digest, *free], signed(f"Archive the digest of {day}", position.sequence))
    if len(free) == len(pages):
        overviews = sorted({*position.overviews, *pages})
        with home.ledger.write() as connection:
            save_position(connection, replace(position, overviews=overviews, digests=fingerprint(digests)))
