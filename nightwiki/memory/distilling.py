"""The night's third step: a task's rules, and what worked or failed more than once, become a version of its skill."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date, datetime

import sqlalchemy as sa

from nightwiki.ledger.entries import list_entries, list_skills, save_skill
from nightwiki.ledger.sessions import load_summaries
from nightwiki.memory.works import PREFERENCES
from nightwiki.model.entry import Entry, Procedure, Skill
from nightwiki.model.scope import Scope
from nightwiki.model.session import Summary

LATEST_EPISODES = 10
MOST_LINES = 15
ALIKE = 0.6
_WORD = re.compile(r"[^\W\d_]+")


def distil_skills(connection: sa.Connection, scope: Scope, night: date, now: datetime) -> int:
    """Gives the number of new versions."""
    members: dict[str, list[Entry]] = defaultdict(list)
    for entry in list_entries(connection, [scope]):
        members[entry.skill].append(entry)
    known = {skill.name: skill for skill in list_skills(connection, [scope])}
    versions = 0
    for name in sorted({*members, *known} - {""}):
        entries, before = members[name], known.get(name)
        if len(entries) < 2 and not before and entries[0].kind == "episode":
            continue
        summaries = load_summaries(connection, scope, [entry.id for entry in _telling(entries)])
        latest = procedure(entries, summaries, night, now)
        history = before.versions if before else ()
        if not any(entry.kind == "rule" and entry.status != "deleted" for entry in entries) and not latest.sessions:
            history = ()
        elif not history or _differs(history[-1], latest):
            history, versions = (*history, latest), versions + 1
        if history != (before.versions if before else ()):
            save_skill(
                connection, Skill(scope, name, "" if name == PREFERENCES or not entries else entries[-1].task, history)
            )
    return versions


def procedure(entries: Sequence[Entry], summaries: Mapping[str, Summary], night: date, now: datetime) -> Procedure:
    """`entries` come newest first."""
    rules = tuple(entry.id for entry in entries if entry.kind == "rule" and entry.holds(now))
    told = {entry.id: summaries[entry.id] for entry in _telling(entries) if entry.id in summaries}
    steps = _repeated({name: each.worked for name, each in told.items() if each.ending == "success"})
    dead_ends = _repeated({name: each.dead_ends for name, each in told.items()})
    sessions = sorted({name for found in (steps, dead_ends) for names in found.values() for name in names})
    return Procedure(night, rules, tuple(steps), tuple(dead_ends), tuple(sessions))


def _telling(entries: Sequence[Entry]) -> list[Entry]:
    """Episodes from before an instruction was replaced show the old way."""
    successors = {entry.successor for entry in entries if entry.status == "replaced"}
    changed = max((min(each.at for each in e.evidence) for e in entries if e.id in successors), default=None)
    episodes = (e for e in entries if e.kind == "episode" and e.status != "deleted")
    return [entry for entry in episodes if changed is None or entry.at > changed][:LATEST_EPISODES]


def _repeated(lines: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    """The lines that several sessions have, in the words and order of the newest, each with those sessions."""
    words = {name: [set(_WORD.findall(line.casefold())) for line in some] for name, some in lines.items()}
    found: dict[str, list[str]] = {}
    for some in lines.values():
        for line in some:
            own = set(_WORD.findall(line.casefold()))
            having = [name for name, others in words.items() if any(_overlap(own, other) >= ALIKE for other in others)]
            if len(having) > 1 and len(found) < MOST_LINES:
                found[line] = having
        if found:
            break
    return found


def _overlap(a: set[str], b: set[str]) -> float:
    return len(a & b) / max(1, len(a | b))


def _differs(old: Procedure, new: Procedure) -> bool:
    """Another occasion of the same steps, with other numbers in them, makes no version."""

    def shape(each: Procedure) -> object:
        return each.rules, [_WORD.findall(line.casefold()) for line in (*each.steps, "", *each.dead_ends)]

    return shape(old) != shape(new)
