"""What a user can see and do about their own memory, beyond what an agent can."""

from dataclasses import dataclass

from nightwiki.ledger import schema
from nightwiki.ledger.entries import list_entries, list_skills
from nightwiki.ledger.facts import load_facts
from nightwiki.ledger.retrievals import Retrieval, flagged_items, latest_retrievals, load_usefulness
from nightwiki.ledger.scopes import standing_of, switch_off
from nightwiki.ledger.sessions import episode_ids
from nightwiki.memory.access import Access
from nightwiki.memory.erasing import erase_scope
from nightwiki.memory.items import Item
from nightwiki.memory.wiki_items import fact_items
from nightwiki.model.entry import Entry, Skill, Usefulness
from nightwiki.model.scope import Scope

MOST_RETRIEVALS = 20


@dataclass(frozen=True, slots=True)
class Holdings:
    off: bool
    entries: list[tuple[Entry, Usefulness]]
    """Newest first, whatever their status."""
    skills: list[Skill]
    unread: list[str]
    """The ids of sessions that no night has read yet."""
    retrievals: list[Retrieval]
    """The user's latest."""


def holdings(access: Access, scope: Scope | None = None) -> Holdings:
    """Of the user's own scope, or of another that they may read."""
    with access.home.ledger.read() as connection:
        among = [each for each in access.readable(connection) if each == (scope or access.own)]
        entries = list_entries(connection, among)
        uses = load_usefulness(connection, [entry.id for entry in entries])
        return Holdings(
            standing_of(connection, access.own).off,
            [(entry, uses[entry.id]) for entry in entries],
            list_skills(connection, among),
            episode_ids(connection, among, schema.sessions.c.unread),
            latest_retrievals(connection, access.own, MOST_RETRIEVALS),
        )


def flagged_facts(access: Access) -> list[Item]:
    """The team's facts that have misled an agent. Who said so, and in which task, is not told."""
    with access.home.ledger.read() as connection:
        facts = load_facts(connection, flagged_items(connection)).values() if access.reads_wiki else ()
        return fact_items(connection, [fact for fact in facts if fact.status != "withdrawn"], access.home.settings.zone)


def switch(access: Access, *, on: bool) -> None:
    """While it is off, nothing of this user's is stored, read at night or recalled. What is there stays."""
    with access.home.ledger.write() as connection:
        switch_off(connection, access.own, not on)


def erase(access: Access, scope: Scope) -> None:
    with access.home.ledger.write() as connection:
        erase_scope(connection, access.writable(connection, scope.kind))
