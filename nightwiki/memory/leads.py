"""Naming the work that a request may be, without its instructions.

An agent knows better than any matching here whether a request is the same work, and a line costs it few tokens.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping

from nightwiki.config.memory import ProfileSettings
from nightwiki.memory.guides import allows_skill, skill_path
from nightwiki.memory.items import Item
from nightwiki.model.counting import counted
from nightwiki.model.entry import Entry
from nightwiki.model.scope import Scope

MOST_LEADS = 5


def leads(
    entries: Iterable[Entry], given: Collection[Entry], cosines: Mapping[str, float], profile: ProfileSettings
) -> Iterator[Item]:
    """Nearest first. Work counts as near by its sessions too, but is named only if it has a rule that was not given."""
    works: dict[tuple[Scope, str], list[Entry]] = {}
    for entry in sorted(entries, key=lambda entry: (-cosines.get(entry.id, 0), entry.id)):
        if entry.task and not entry.due:
            named = entry.skill and allows_skill(profile, entry.skill)
            works.setdefault((entry.scope, skill_path(entry.skill) if named else entry.id), []).append(entry)
    withheld = {key: [e for e in group if e.kind == "rule" and e not in given] for key, group in works.items()}
    for (scope, key), rules in [pair for pair in withheld.items() if pair[1]][:MOST_LEADS]:
        yield Item(key, "lead", scope.kind, rules[0].task, counted(len(rules), "instruction"))
