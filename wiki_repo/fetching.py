"""Starting from what another machine has pushed, since a step may land where the wiki is missing or behind."""

from contextlib import suppress

from nightwiki.home import Home
from nightwiki.ledger.marks import get_mark
from nightwiki.model.fingerprint import fingerprint
from wiki_repo.git.merging import merge
from wiki_repo.git.program import GitError
from wiki_repo.git.remote import Remote, locate
from wiki_repo.git.repository import Repository
from wiki_repo.pushing import PUSHED
from wiki_repo.state import Position, load_position


def catch_up(home: Home, repository: Repository) -> None:
    """The remote is not contacted if the last push was from this very commit. Pushing merges what this leaves."""
    if not home.settings.wiki.remote:
        return
    remote, head = Remote(repository.git, locate(home.settings.wiki.remote, home.path)), repository.head()
    with home.ledger.read() as connection:
        pushed, position = get_mark(connection, PUSHED), load_position(connection)
    if pushed in (None, fingerprint(remote.address, head)):
        return
    with suppress(GitError):  # pushing meets the same failure, and reports it
        _, theirs = remote.fetch()
        if theirs is None or theirs == head:
            return
        git = repository.git
        if head is None:
            # Unlike a checkout, this gets past the files that a killed attempt has brought.
            git("read-tree", theirs)
            git.maybe("checkout-index", "--all", "--index", "--quiet")
            git("update-ref", "HEAD", theirs, "")
        elif (base := git.maybe("merge-base", "HEAD", theirs)) == head:
            merge(repository, theirs, "")
        elif not base and pushed == fingerprint(remote.address, theirs) and _is_outdated(repository, position):
            # Another machine has purged the history. A merge would bring it back.
            git("reset", "--quiet", "--keep", theirs)


def _is_outdated(repository: Repository, position: Position) -> bool:
    return position.head is not None and not repository.contains(position.head)
