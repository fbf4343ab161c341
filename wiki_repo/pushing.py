"""Bringing the remote up to date. It is never forced, and a failure only waits for the next run."""

from datetime import date

from nightwiki.errors import NightwikiError
from nightwiki.home import Home
from nightwiki.ledger.marks import get_mark, set_mark
from nightwiki.model.fingerprint import fingerprint
from wiki_repo.committing import Published, commit_manifest
from wiki_repo.git.merging import merge
from wiki_repo.git.program import GitError
from wiki_repo.git.remote import Remote, locate
from wiki_repo.git.repository import Repository
from wiki_repo.intake import take_in_edits
from wiki_repo.messages import signed
from wiki_repo.staging import stage
from wiki_repo.state import load_position

ATTEMPTS = 3
PUSHED = "wiki pushed"


def push_wiki(home: Home, repository: Repository, night: date) -> Published:
    """With nothing new to push, the remote is not contacted."""
    if not home.settings.wiki.remote or not repository.head():
        return Published()
    remote = Remote(repository.git, locate(home.settings.wiki.remote, home.path))
    with home.ledger.read() as connection:
        if get_mark(connection, PUSHED) == fingerprint(remote.address, repository.head()):
            return Published()
        sequence = load_position(connection).sequence
    done = Published()
    try:
        branch, theirs = remote.fetch()
        for attempt in range(1, ATTEMPTS + 1):
            if theirs and not repository.contains(theirs):
                done += Published(edited=merge(repository, theirs, signed("Merge the remote's commits", sequence)))
                take_in_edits(home, repository)
                if manifest := stage(home, repository):
                    done += commit_manifest(home, repository, manifest, night)
            try:
                remote.push(branch)
                break
            except GitError:
                before, (branch, theirs) = theirs, remote.fetch()
                if theirs == before or attempt == ATTEMPTS:
                    raise
    except NightwikiError as error:
        said = remote.redact(str(error)).rstrip(".")
        return done + Published(push_error=f"The wiki was not pushed, and the next run tries again: {said}.")
    with home.ledger.write() as connection:
        set_mark(connection, PUSHED, fingerprint(remote.address, repository.head()))
    return done
