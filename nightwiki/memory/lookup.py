"""Reading one thing by its key. What belongs to another looks exactly like what does not exist."""

from collections.abc import Sequence

import sqlalchemy as sa

from nightwiki.errors import UsageError
from nightwiki.ledger import schema
from nightwiki.ledger.entries import list_entries, list_skills, load_entries
from nightwiki.ledger.facts import load_conflict, load_facts, load_subjects
from nightwiki.ledger.registry import follow
from nightwiki.ledger.retrievals import load_usefulness
from nightwiki.ledger.sessions import load_episodes
from nightwiki.memory.access import Access
from nightwiki.memory.folders import folder_of, is_generated, read_file
from nightwiki.memory.guides import allows_skill, policies, skill_path
from nightwiki.memory.items import BYTES_A_TOKEN, count_tokens, entry_item
from nightwiki.memory.outcomes import note_use
from nightwiki.memory.states import PREFIX, compacted, load_state
from nightwiki.memory.stories import entry_story, episode_story, fact_story, skill_story
from nightwiki.memory.wiki_items import fact_items
from nightwiki.model.entry import ENTRY_ID, Entry
from nightwiki.model.fact import Fact
from nightwiki.model.scope import Scope

_KEPT = schema.entries.c.status != "deleted"


def read(access: Access, key: str, budget: int, part: int) -> str:
    key = key.strip()
    with access.home.ledger.read() as connection:
        scopes = access.readable(connection)
        if key.startswith(PREFIX) and (state := load_state(connection, scopes, key.removeprefix(PREFIX))):
            return compacted(state, budget)
        if policy := next((each for each in policies(access.home, access.profile) if each.path == key), None):
            return policy.text
        finders = (_entry, _fact, _page, _keyed)
        text = next(filter(None, (find(access, connection, scopes, key) for find in finders)), None)
        used = key.startswith("E") and bool(ENTRY_ID.fullmatch(key)) and access.leaves_traces(connection)
    if text is None:
        raise UsageError(f"Nothing in this memory has the key {key[:200]!r}. `index` and `search` give keys.")
    if used:
        with access.home.ledger.write() as connection:
            note_use(connection, [key], access.now)
    return in_parts(text, budget, part)


def in_parts(text: str, budget: int, part: int) -> str:
    parts, room = [""], int((budget - 20) * BYTES_A_TOKEN)
    if count_tokens(text) <= budget:
        parts = [text]
    else:
        for line in text.splitlines(keepends=True):
            width = room if line.isascii() else room // 4
            for piece in (line[start : start + width] for start in range(0, len(line), width)):
                if len((parts[-1] + piece).encode(errors="replace")) > room:
                    parts.append("")
                parts[-1] += piece
    if part > len(parts):
        raise UsageError(f"It has only {len(parts)} part{'s' * (len(parts) > 1)} at this budget.")
    more = f"\n(Part {part} of {len(parts)}. Ask for part {part + 1} to go on.)" if part < len(parts) else ""
    return parts[part - 1] + more


def find_entry(connection: sa.Connection, scopes: Sequence[Scope], name: str) -> Entry | None:
    entry = load_entries(connection, scopes, [name]).get(name) if ENTRY_ID.fullmatch(name) else None
    return entry if entry and entry.status != "deleted" else None


def find_fact(access: Access, connection: sa.Connection, name: str) -> Fact | None:
    """By its own id, or by its conflict's."""
    if not (access.reads_wiki and (known := follow(connection, name))):
        return None
    conflict = load_conflict(connection, known)
    known = (conflict and follow(connection, conflict.fact)) or known
    return load_facts(connection, [known]).get(known)


def _entry(access: Access, connection: sa.Connection, scopes: Sequence[Scope], key: str) -> str | None:
    if not ENTRY_ID.fullmatch(key):
        return None
    zone, entry = access.home.settings.zone, load_entries(connection, scopes, [key]).get(key)
    if entry and entry.status == "deleted":
        return None
    naming = list_entries(connection, scopes, _KEPT, schema.entries.c.body.contains(key))
    if episode := load_episodes(connection, scopes, [key]).get(key):
        return episode_story(episode, [each for each in naming if each.kind == "rule"], zone, access.now)
    if entry is None:
        return None
    item = entry_item(entry, load_usefulness(connection, [key])[key], zone, access.now)
    return entry_story(
        item, entry, [e for e in naming if e.successor == key and e.status == "replaced"], zone, access.now
    )


def _fact(access: Access, connection: sa.Connection, _: Sequence[Scope], key: str) -> str | None:
    if (fact := find_fact(access, connection, key)) is None:
        return None
    zone, subject = access.home.settings.zone, load_subjects(connection).get(fact.subject)
    return fact_story(fact_items(connection, [fact], zone)[0], fact, subject.page if subject else None, zone)


def _page(access: Access, connection: sa.Connection, scopes: Sequence[Scope], key: str) -> str | None:
    """Generated pages of memory are a night behind, so the ledger answers for them."""
    path = key.partition("#")[0]
    parts = [part.casefold() for part in path.split("/")]
    if {"", ".", ".."} & set(parts) or (parts[0] == "policies" and access.profile.policies is not None):
        return None
    if parts[0] == "skills" and not (parts[2:] and allows_skill(access.profile, path.split("/")[1])):
        return None
    if parts[0] == "sessions" and (told := _entry(access, connection, scopes, path.split("/")[-1].removesuffix(".md"))):
        return told
    texts = (read_file(folder_of(access.home, scope), path) for scope in scopes)
    if written := next((text for text in texts if text and not is_generated(text)), None):
        return written
    for skill in list_skills(connection, scopes, parts[1:2]):
        if skill_path(skill.name) == path:
            current = (schema.entries.c.kind == "rule", schema.entries.c.status == "current")
            rules = list_entries(connection, [skill.scope], *current)
            return skill_story(skill, [rule for rule in rules if rule.skill == skill.name and rule.holds(access.now)])
    return None


def _keyed(access: Access, connection: sa.Connection, scopes: Sequence[Scope], key: str) -> str | None:
    for scope in scopes:
        found = list_entries(
            connection, [scope], schema.entries.c.status == "current", schema.entries.c.recall != "search"
        )
        if entry := next((each for each in found if each.key == key.lower() != "" and each.holds(access.now)), None):
            return _entry(access, connection, scopes, entry.id)
    return None
