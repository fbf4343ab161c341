"""`nightwiki forget`."""

from collections import Counter
from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from interfaces.cli.options import HomeOption
from interfaces.cli.ruling import publish
from interfaces.cli.terminal import complain, confirm_erasure, progress_bar, say
from interfaces.cli.wording import listed
from nightwiki.errors import UsageError
from nightwiki.home import Home
from nightwiki.model.counting import counted

if TYPE_CHECKING:
    from nightwiki.rulings.erasure import Erasure

MOST_SHOWN = 10


def forget(
    record: Annotated[str | None, typer.Argument(metavar="[RECORD]", help="Its id, ticket key or URL.")] = None,
    container: Annotated[
        str | None, typer.Option("--container", metavar="NAME", help="A channel, repository, project or folder.")
    ] = None,
    person: Annotated[str | None, typer.Option("--person", metavar="NAME", help="A name or e-mail address.")] = None,
    purge_history: Annotated[
        bool, typer.Option("--purge-history", help="Replace the wiki's git history with one commit.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
    home: HomeOption = None,
) -> None:
    """Erase a record, a container or a person for good."""
    from nightwiki.rulings.enacting import today
    from wiki_repo import purging

    targets = 3 - [record, container, person].count(None)
    if targets > 1 or not (targets or purge_history):
        raise UsageError("Name one record, --container NAME or --person NAME.")
    opened = Home.open(home)
    if erasure := _plan(opened, record, container, person):
        _show(erasure)
    if purge_history:
        remote = ", here and by a forced push to the remote" if opened.settings.wiki.remote else ""
        say(f"The wiki's {counted(purging.count_commits(opened), 'commit')} will be replaced with one{remote}.")
    if not yes:
        confirm_erasure()
    with opened.ledger.lease():
        # Again, as a pull may have stored more while the question was open.
        if erasure := _plan(opened, record, container, person):
            _erase(opened, erasure)
        if purge_history:
            with opened.ledger.read() as connection:
                night = today(connection, opened.settings)
            purging.purge_history(opened, night)
            say("The wiki's history is now one commit. Every clone still has the old one: delete it and clone again.")
            if opened.settings.wiki.remote:
                say("The remote's host may keep old commits, in other branches, forks and caches, until you ask it.")
        elif commits := purging.count_commits(opened):
            where = f"{opened.wiki}{', on the remote' if opened.settings.wiki.remote else ''} and in any clone"
            say(f"Git history is unchanged: {counted(commits, 'commit')} in {where}.")
            say("Earlier commits keep the quotes, statements, names and links that pages and digests showed then.")
            say("To drop them: nightwiki forget --purge-history")


def _plan(home: Home, record: str | None, container: str | None, person: str | None) -> "Erasure | None":
    from nightwiki.rulings.erasure import plan_container, plan_person, plan_record

    with home.ledger.read() as connection:
        if container is not None:
            return plan_container(connection, container)
        if person is not None:
            return plan_person(connection, home.settings, person)
        return None if record is None else plan_record(connection, record)


def _show(erasure: "Erasure") -> None:
    records = list(filter(None, erasure.erased.values()))
    sources = f" ({listed(Counter(f'in {record.source}' for record in records))})" if records else ""
    say((f"Forgetting {erasure.name} erases {counted(len(records), 'record')}{sources}.", "bold"))
    for record in records[:MOST_SHOWN]:
        say(f"  {record.source}:{record.id}  ", ((record.title or record.text)[:70], "dim"))
    if records[MOST_SHOWN:]:
        say(f"  and {len(records) - MOST_SHOWN:,} more")
    if erasure.redacted:
        say(f"The name is replaced in {counted(len(erasure.redacted), 'other record')}.")
    if erasure.facts:
        say(f"{counted(len(erasure.facts), 'fact')} will lose evidence. Any that has no other is erased.")


def _erase(home: Home, erasure: "Erasure") -> None:
    from nightwiki.rulings.forgetting import compact, forget
    from wiki_repo.memory.publishing import publish_memory
    from wiki_repo.purging import own_writing_with, scrub_digests

    # First, because only the plan knows the words to look for.
    digests = scrub_digests(home, erasure)
    with progress_bar("Forgetting"):
        unread = forget(home, erasure)
    try:
        publish(home)
        publish_memory(home, datetime.now(home.settings.zone).date())
    finally:
        compacted = compact(home)
    also = f", and from {counted(len(digests), 'archived digest')}" if digests else ""
    say(f"Erased from the ledger, search and the pages{also}. It will not be stored again.")
    if unread:
        say("The reader left work waiting. Facts from the same threads and pages return once a run has read them.")
    if not compacted:
        complain("The database's own files may hold the old bytes until it is vacuumed.")
    if paths := own_writing_with(home, erasure):
        say(f"People's own writing still shows it, and is theirs to change: {', '.join(paths)}")
    say("The source itself, backups and digests already posted to Slack are not changed.")
