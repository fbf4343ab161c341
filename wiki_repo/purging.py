"""Taking what was forgotten out of archived digests, and out of git's history."""

import re
from datetime import UTC, date, datetime

from nightwiki.errors import NightwikiError
from nightwiki.home import Home
from nightwiki.ledger.facts import last_sequence
from nightwiki.ledger.traces import drop_traces, waiting_traces
from nightwiki.rulings.erasure import Erasure
from wiki_repo.digests import archived
from wiki_repo.edits import parts_of
from wiki_repo.git.program import GitError
from wiki_repo.git.remote import Remote, locate
from wiki_repo.git.repository import Repository
from wiki_repo.messages import signed
from wiki_repo.publishing import opened_wiki, publish_wiki

_ESCAPE = re.compile(r"\\([^\w\s]|_)")
_LONG_AGO = datetime.min.replace(tzinfo=UTC)


def scrub_digests(home: Home, erasure: Erasure) -> list[str]:
    """Drop each line that shows what is to be erased, and commit. Gives the digests that changed."""
    if not Repository(home.wiki).head():
        return []
    with opened_wiki(home) as repository:
        changed = []
        for path in archived(repository):
            lines = (repository.read(path) or "").split("\n")
            if (kept := [line for line in lines if not _shows(line, erasure)]) != lines:
                repository.write(path, "\n".join(kept))
                changed.append(path)
        if changed:
            with home.ledger.read() as connection:
                repository.commit(changed, signed("Take erased lines out of digests", last_sequence(connection)))
    return changed


def scrub_private(home: Home) -> list[str]:
    """The same for what has turned private in its source."""
    with home.ledger.read() as connection:
        traces = waiting_traces(connection)
    if not traces:
        return []
    changed = scrub_digests(home, Erasure("what is private", {}, traces=traces))
    with home.ledger.write() as connection:
        drop_traces(connection, traces)
    return changed


def own_writing_with(home: Home, erasure: Erasure) -> list[str]:
    """The files in which people's own writing shows it. Only they may change that."""
    repository = Repository(home.wiki)
    paths = [path for path in repository.pages() if not path.startswith("digests/")]
    return [path for path in paths if _shows(parts_of(repository, path).own, erasure)]


def count_commits(home: Home) -> int:
    repository = Repository(home.wiki)
    return int(repository.git("rev-list", "--count", "HEAD")) if repository.head() else 0


def purge_history(home: Home, night: date) -> None:
    """Replace every commit with one that holds the pages as they are, here and on the remote.

    Searching old commits for the words could miss a paraphrase, so none is kept. This is the only push that forces.
    """
    with opened_wiki(home) as repository:
        if error := publish_wiki(home, night).push_error:
            raise NightwikiError(f"History was not purged. {error}")
        git, old = repository.git, repository.git("rev-parse", "HEAD")
        refs = git("for-each-ref", "--format=%(refname)").split()
        spare = [ref for ref in refs if ref.startswith(("refs/nightwiki/", "refs/remotes/"))]
        if others := sorted(set(refs) - {git("symbolic-ref", "HEAD"), *spare}):
            raise NightwikiError(f"History was not purged, as {', '.join(others)} would keep it. Delete that first.")
        with home.ledger.read() as connection:
            message = signed("Start the wiki's history again", last_sequence(connection), night)
        fresh = repository.commit_tree(git("rev-parse", "HEAD^{tree}"), [], message)
        if home.settings.wiki.remote:
            _replace_remote(Remote(git, locate(home.settings.wiki.remote, home.path)), old, fresh)
        git("update-ref", "HEAD", fresh, old)
        for ref in (*spare, "refs/nightwiki/remote", "ORIG_HEAD"):
            git("update-ref", "--no-deref", "-d", ref)
        git("reflog", "expire", "--expire=now", "--expire-unreachable=now", "--all")
        git("gc", "--quiet", "--prune=now")
        publish_wiki(home, night)


def _replace_remote(remote: Remote, old: str, fresh: str) -> None:
    try:
        branch, theirs = remote.fetch()
        if theirs not in (None, old):
            raise GitError("the remote has commits that are not here yet; run `nightwiki run`, then purge again")
        lease = f"--force-with-lease={branch}:{theirs or ''}"
        remote.git.online("push", "--quiet", lease, "--", remote.address, f"{fresh}:{branch}")
    except GitError as error:
        raise NightwikiError(f"History was not purged: {remote.redact(str(error)).rstrip('.')}.") from None


def _shows(markdown: str, erasure: Erasure) -> bool:
    text = _ESCAPE.sub(r"\1", markdown)
    present = (trace for trace in erasure.traces if trace in text)
    named = erasure.bans.redact(text, _LONG_AGO) != text
    return named or any(re.search(rf"(?<!\w){re.escape(trace)}(?!\w)", text) for trace in present)
