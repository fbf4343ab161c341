"""The night's second step: a repeat is merged, and a newer instruction replaces an older one.

The time at which a thing was said decides, never the order of arrival.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from nightwiki.home import Home
from nightwiki.ledger.entries import entry_vectors, list_entries, load_entries, update_entries
from nightwiki.lessons.reader import Relation, SessionReader, Wording
from nightwiki.lessons.tasks import fit
from nightwiki.memory.folders import slug
from nightwiki.memory.nearness import cosines, nearest
from nightwiki.memory.recalling import FITS
from nightwiki.memory.remembering import replaced
from nightwiki.model.entry import Entry
from nightwiki.model.fingerprint import fingerprint
from nightwiki.model.scope import Scope
from nightwiki.reading.embedding import embedder
from nightwiki.reading.reader import Unanswered
from nightwiki.updating.progress import Outcome

PREFERENCES = "preferences"
"""The skill that holds the rules which belong to no one task."""
NEIGHBOURS = 6
NEAR = 0.3
MOST_EVIDENCE = 10
Pair = tuple[Entry, Entry]
"""The older, and the newer."""


def consolidate(home: Home, scope: Scope, reader: SessionReader, now: datetime, outcome: Outcome) -> None:
    with home.ledger.read() as connection:
        entries, vectors = list_entries(connection, [scope])[::-1], entry_vectors(connection, [scope])
    fresh = [entry for entry in entries if not entry.settled]
    skills = _name_skills(home, fresh, entries, vectors)
    pairs = list(dict.fromkeys(pair for entry in fresh for pair in _pairs(home, entry, entries, vectors)))
    wordings = [(Wording(old.text, old.task), Wording(new.text, new.task)) for old, new in pairs]
    relations = dict(zip(pairs, reader.relate(wordings), strict=True))
    outcome.left.update(why for why in relations.values() if isinstance(why, Unanswered))
    waits = {e.id for pair, why in relations.items() if isinstance(why, Unanswered) and not why.own_fault for e in pair}
    with home.ledger.write() as connection:
        # As they are now: a person may have changed one meanwhile.
        stored = load_entries(connection, [scope], {e.id for e in fresh} | {e.id for pair in pairs for e in pair})
        after = dict(stored)
        for entry in (each for each in fresh if stored.get(each.id) == each):
            after[entry.id] = replace(entry, skill=skills[entry.id], settled=entry.id not in waits)
        untouched = {pair: why for pair, why in relations.items() if all(stored.get(e.id) == e for e in pair)}
        after = apply_relations(after, untouched.items(), now)
        update_entries(connection, [entry for name, entry in after.items() if entry != stored[name]])
    outcome.counts.update(f"entries {e.status}" for name, e in after.items() if e.status != stored[name].status)


def apply_relations(
    entries: Mapping[str, Entry], relations: Iterable[tuple[Pair, Relation | Unanswered]], now: datetime
) -> dict[str, Entry]:
    after = dict(entries)
    # Oldest first, so that each is replaced by the one that came next, and the trail is whole.
    for (older, newer), relation in sorted(relations, key=lambda item: (item[0][1].said, item[0][0].said)):
        old, new = after[older.id], after[newer.id]
        if old.status != "current":
            continue
        if relation == "replaces":
            after[old.id] = replaced(old, new, now)
        elif relation == "repeats" and _alike(old, new):
            evidence = tuple(dict.fromkeys((*new.evidence, *old.evidence)))[:MOST_EVIDENCE]
            after[new.id] = replace(new, evidence=evidence, key=new.key or old.key)
            after[old.id] = replace(old, status="merged", ended=now, successor=new.id)
    return after


def _alike(old: Entry, new: Entry) -> bool:
    """Whether the newer comes back on every occasion on which the older does."""
    return old.key in ("", new.key) and old.trigger == new.trigger and old.expires == new.expires


def _pairs(home: Home, entry: Entry, entries: Sequence[Entry], vectors: Mapping[str, bytes]) -> list[Pair]:
    if entry.kind == "episode" or entry.due or entry.status != "current":
        return []
    pairs = {
        other.id: (other, entry) if (other.said, other.id) < (entry.said, entry.id) else (entry, other)
        for other in entries
        if other.kind == entry.kind and other.id != entry.id and not other.due
    }
    comparable = {name: vectors[name] for name, pair in pairs.items() if _may_give_way(*pair)}
    by_text, by_task = cosines(home, entry.text, comparable), cosines(home, entry.task or entry.text, comparable)
    near = {name: (by_text[name][1] + max(by_task[name][0], by_text[name][1])) / 2 for name in comparable}
    return [pairs[name] for name in nearest(near, NEIGHBOURS, NEAR)]


def _may_give_way(old: Entry, new: Entry) -> bool:
    """An exception for one task, or for a while, leaves the general rule standing. Keys keep entries apart."""
    narrower = (old.always and bool(new.task)) or (new.expires and not old.expires)
    keyed_apart = old.key and new.key and old.key != new.key
    same_breath = old.said == new.said
    return (
        old.status == "current"
        and new.status in ("current", "replaced")
        and not (narrower or keyed_apart or same_breath)
    )


def _name_skills(
    home: Home, fresh: Sequence[Entry], entries: Sequence[Entry], vectors: Mapping[str, bytes]
) -> dict[str, str]:
    """An entry joins the skill whose first entry is about the same work, or begins one."""
    firsts = {e.skill: e for e in reversed(entries) if e.skill and e.skill != PREFERENCES}
    names = {}
    for entry in fresh:
        if entry.skill or entry.kind == "fact" or entry.due:
            names[entry.id] = entry.skill
        elif not entry.task:
            names[entry.id] = PREFERENCES
        else:
            near = cosines(home, entry.task, {name: vectors[first.id] for name, first in firsts.items()})
            likely = nearest({name: task for name, (task, _) in near.items()}, NEIGHBOURS, NEAR)
            chances = fit(embedder(home.embeddings), entry.task, [Wording("", firsts[name].task) for name in likely])
            chance, name = max(zip(chances, likely, strict=True), default=(0.0, ""))
            if chance < FITS:
                name = slug(" ".join(word for word in entry.task.split() if not any(map(str.isdigit, word))))
                name += f"-{fingerprint(entry.task)[:6]}" if name in (*firsts, PREFERENCES, "unnamed") else ""
                firsts.setdefault(name, entry)
            names[entry.id] = name
    return names
