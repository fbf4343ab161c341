"""The index: what an identity's memory holds, short enough to sit in a prompt."""

import re
from collections.abc import Sequence

from nightwiki.ledger import schema
from nightwiki.ledger.entries import list_entries, list_skills
from nightwiki.ledger.retrievals import load_usefulness
from nightwiki.memory.access import Access
from nightwiki.memory.folders import read_file
from nightwiki.memory.guides import allows_skill, policies, skill_path, written_skills
from nightwiki.memory.items import entry_item, one_line
from nightwiki.memory.states import PREFIX, latest_states

MOST_LISTED = 30
MOST_STATES = 5
_NOT_TEXT = re.compile(r"\A---\n.*?\n---\n|<!--.*?-->", re.DOTALL)


def overview(access: Access) -> str:
    home, table = access.home, schema.entries
    with home.ledger.read() as connection:
        scopes = access.readable(connection)
        found = list_entries(connection, scopes, table.c.status == "current", table.c.recall != "search")
        entries = [entry for entry in found if entry.holds(access.now)]
        uses = load_usefulness(connection, [entry.id for entry in entries])
        learned, states = list_skills(connection, scopes), latest_states(connection, scopes, MOST_STATES)
        storing = access.leaves_traces(connection)
    lines = {entry: str(entry_item(entry, uses[entry.id], home.settings.zone, access.now)) for entry in entries}
    skills = {s.name: s.task or "preferences for all work" for s in learned if allows_skill(access.profile, s.name)}
    skills |= {guide.name: guide.description for guide in written_skills(home, scopes, access.profile)}
    wiki = (read_file(home.wiki, "index.md") or "") if access.reads_wiki else ""
    parts = [
        f"# Memory of {access.identity.user}",
        "" if storing else "Nothing is being stored: this session is incognito, or memory is switched off.",
        _section("Policies", [f"- {g.path}: {one_line(g.description)}" for g in policies(home, access.profile)]),
        _section("Always", [line for entry, line in lines.items() if entry.always]),
        _section("Reminders that are due", [line for e, line in lines.items() if e.due and e.due <= access.now]),
        _section("Skills", [f"- {skill_path(name)}: {one_line(about)}" for name, about in sorted(skills.items())]),
        _section(
            "Triggers: ask for context at these moments", sorted({f"- {e.trigger}" for e in entries if e.trigger})
        ),
        _section("Keys", sorted({f"- {entry.key}" for entry in entries if entry.key})),
        _section("Tasks that can be resumed", [f"- {PREFIX}{state.name}: {state.goal[:200]}" for state in states]),
        _NOT_TEXT.sub("", wiki).strip(),
    ]
    return "\n\n".join(filter(None, parts))


def _section(title: str, lines: Sequence[str]) -> str:
    more = [f"- and {len(lines) - MOST_LISTED} more"] if len(lines) > MOST_LISTED else []
    return "\n".join([f"## {title}", *lines[:MOST_LISTED], *more]) if lines else ""
