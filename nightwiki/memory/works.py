"""Entries gathered into the kinds of work that they belong to, and which of those a request is."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from nightwiki.lessons.measures import closeness
from nightwiki.lessons.reader import Wording
from nightwiki.lessons.tasks import fit, fit_known
from nightwiki.lessons.works import Work, recognise
from nightwiki.memory.folders import slug
from nightwiki.memory.nearness import Meanings
from nightwiki.model.entry import Entry
from nightwiki.model.fingerprint import fingerprint
from nightwiki.reading.embedding import Embedder

PREFERENCES = "preferences"
"""The skill that holds the rules which belong to no one task."""
FITS = 0.5
POSSIBLE = 0.25
ALIKE, VERY_ALIKE = 0.42, 0.65
"""The cosines of two sessions' settings that settle a doubt: where both taught something, and where not."""
LEAST_COSINE = 0.1
NEAREST, MOST_ALONE = 36, 6
MOST_SETTINGS = 5


def work_chances(
    embedder: Embedder, request: str, entries: Iterable[Entry], cosines: Mapping[str, float]
) -> dict[str, float]:
    """For each entry of a skill that has a session, the chance that the request is that skill's work."""
    members = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: (-cosines.get(entry.id, 0), entry.id)):
        if entry.task and entry.skill:
            members[entry.scope, entry.skill].append(entry)
    groups = [group for group in members.values() if any(entry.setting for entry in group)]
    works = [
        Work(
            tuple(dict.fromkeys(entry.task for entry in group)),
            tuple(entry.setting for entry in group if entry.setting)[:MOST_SETTINGS],
            tuple(entry.text for entry in group if entry.kind == "rule"),
            cosines.get(group[0].id, 0),
        )
        for group in groups
    ]
    chances = recognise(embedder, request, works)
    return {entry.id: chance for group, chance in zip(groups, chances, strict=True) for entry in group}


def weigh(embedder: Embedder, request: str, entry: Entry, works: Mapping[str, float]) -> float:
    """The chance that the entry applies. One that no session taught has only its own words to go by."""
    wording = Wording("" if entry.kind == "episode" else entry.text, entry.task)
    if entry.id not in works:
        return fit(embedder, request, [wording])[0]
    if entry.evidence[0].session:
        return fit_known(embedder, request, wording, works[entry.id])
    return max(fit_known(embedder, request, wording, works[entry.id]), *fit(embedder, request, [wording]))


def name_skills(
    embedder: Embedder, fresh: Sequence[Entry], entries: Mapping[str, Entry], meanings: Meanings
) -> dict[str, str]:
    """The skill of every entry. A fresh one joins the skill that is the same work, or begins one."""
    named = {name: entry for name, entry in entries.items() if entry.skill}
    by_task = {entry.task.casefold(): entry.skill for entry in named.values() if entry.task}
    settings = {entry.task: entry.setting for entry in fresh if entry.setting}
    teachers = {each.session for entry in entries.values() if entry.kind == "rule" for each in entry.evidence}
    taught = {entry.task for entry in entries.values() if entry.kind == "rule" or entry.id in teachers}
    taken = {PREFERENCES, "unnamed", *by_task.values()}
    for entry in fresh:
        if entry.skill or entry.kind == "fact" or entry.due:
            continue
        name = by_task.get(entry.task.casefold(), "") if entry.task else PREFERENCES
        if not name:
            cosines = meanings.to_task_of(entry.id, LEAST_COSINE)
            near = list(islice((named[n] for n in cosines if n in named and named[n].task), NEAREST))
            name = _same_work(embedder, entry, settings.get(entry.task, ""), near, cosines, taught) or _new_name(
                entry.task, taken
            )
            by_task[entry.task.casefold()] = name
            taken.add(name)
        named[entry.id] = replace(entry, skill=name)
    return {name: named[name].skill if name in named else "" for name in entries}


def _same_work(
    embedder: Embedder,
    entry: Entry,
    setting: str,
    near: Sequence[Entry],
    cosines: Mapping[str, float],
    taught: set[str],
) -> str:
    works = work_chances(embedder, entry.task, near, cosines)
    chances = [(works[other.id], other.skill) for other in near if other.id in works and not setting]
    # The agent's answers to the same work are alike, however it was asked for, and a passing question's are not.
    likely = [other for other in near if setting and other.setting and works.get(other.id, 0) >= POSSIBLE]
    for other in likely[:MOST_ALONE]:
        bar = ALIKE if {entry.task, other.task} <= taught else VERY_ALIKE
        chances.append(
            (FITS + closeness(embedder, setting, other.setting) - bar + (works[other.id] - FITS) / 3, other.skill)
        )
    for other in [each for each in near if each.id not in works or not entry.evidence[0].session][:MOST_ALONE]:
        chances.append((fit(embedder, entry.task, [Wording("", other.task)])[0], other.skill))
    chance, name = max(chances, default=(0.0, ""))
    return name if chance >= FITS else ""


def _new_name(task: str, taken: set[str]) -> str:
    name = slug(" ".join(word for word in task.split() if not any(map(str.isdigit, word))))
    return f"{name}-{fingerprint(task)[:6]}" if name in taken else name
