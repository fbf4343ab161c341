"""The start of an update: what people wrote in the wiki, here or on the remote."""

from collections import Counter
from contextlib import suppress

from nightwiki.errors import NightwikiError
from nightwiki.home import Home
from nightwiki.ledger.facts import last_sequence
from wiki_repo.git.merging import merge
from wiki_repo.git.remote import Remote, locate
from wiki_repo.git.repository import Repository
from wiki_repo.intake import take_in_edits
from wiki_repo.messages import signed
from wiki_repo.publishing import opened_wiki


def collect_edits(home: Home) -> Counter[str]:
    """A wiki or remote that is out of order holds up no reading: publishing meets the same trouble, and reports it."""
    counts = Counter[str]()
    if not (home.settings.wiki.remote or Repository(home.wiki).exists):
        return counts
    with suppress(NightwikiError), opened_wiki(home) as repository:
        counts += take_in_edits(home, repository)
        if home.settings.wiki.remote and repository.head():
            _, theirs = Remote(repository.git, locate(home.settings.wiki.remote, home.path)).fetch()
            if theirs and not repository.contains(theirs):
                with home.ledger.read() as connection:
                    message = signed("Merge the remote's commits", last_sequence(connection))
                merge(repository, theirs, message)
                counts += take_in_edits(home, repository)
    return counts
