"""The night's second step: a repeat is merged, and a newer instruction replaces an older one.

The time at which a thing was said decides, never the order of arrival.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import islice

from nightwiki.home import Home
from nightwiki.ledger.entries import entry_vectors, list_entries, load_entries, update_entries
from nightwiki.lessons.reader import Relation, SessionReader, Wording
from nightwiki.lessons.tasks import fit
from nightwiki.memory.folders import slug
from nightwiki.memory.nearness import Meanings
from nightwiki.memory.recalling import FITS
from nightwiki.memory.remembering import replaced
from nightwiki.model.entry import Entry, Status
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
ONE_SITTING = timedelta(days=1)
Pair = tuple[Entry, Entry]
"""The older, and the newer."""


def consolidate(home: Home, scope: Scope, reader: SessionReader, now: datetime, outcome: Outcome) -> None:
    with home.ledger.read() as connection:
        entries = {entry.id: entry for entry in reversed(list_entries(connection, [scope]))}
        meanings = Meanings(entry_vectors(connection, [scope]))
    fresh = [entry for entry in entries.values() if not entry.settled]
    skills = _name_skills(home, fresh, entries, meanings)
    pairs = list(dict.fromkeys(pair for entry in fresh for pair in _pairs(entry, entries, meanings)))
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
    ordered = sorted(relations, key=lambda item: (item[0][1].said, item[0][0].said))
    echoes = set()
    for (older, newer), relation in ordered:
        for lesson, undone in ((older, newer), (newer, older)):
            if relation == "repeats" and _echoes(lesson, undone):
                echoes.add(lesson.id)
                status: Status = "deleted" if undone.status == "deleted" else "merged"
                after[lesson.id] = replace(after[lesson.id], status=status, ended=now, successor=undone.id)
    for (older, newer), relation in ordered:
        old, new = after[older.id], after[newer.id]
        if old.status != "current" or new.status == "deleted" or new.id in echoes:
            continue
        if relation == "replaces":
            after[old.id] = replaced(old, new, now)
        elif relation == "repeats" and _alike(old, new):
            evidence = tuple(dict.fromkeys((*new.evidence, *old.evidence)))[:MOST_EVIDENCE]
            after[new.id] = replace(new, evidence=evidence, key=new.key or old.key, always=new.always or old.always)
            after[old.id] = replace(old, status="merged", ended=now, successor=new.id)
    return after


def _echoes(lesson: Entry, undone: Entry) -> bool:
    """Whether a lesson may be from the conversation in which the other was remembered, and then taken back.

    Most transcripts bear only the time of their end, which would make it the newest word.
    """
    taken_back = undone.status == "deleted" or (undone.status == "replaced" and not undone.evidence[0].session)
    fresh = not lesson.settled and lesson.status == "current" and bool(lesson.evidence[0].session)
    return fresh and taken_back and lesson.at <= undone.at + ONE_SITTING


def _alike(old: Entry, new: Entry) -> bool:
    """Whether the newer comes back on every occasion on which the older does."""
    return old.key in ("", new.key) and old.trigger == new.trigger and old.expires == new.expires


def _pairs(entry: Entry, entries: Mapping[str, Entry], meanings: Meanings) -> list[Pair]:
    if entry.kind == "episode" or entry.due or entry.status != "current":
        return []
    near = (entries[name] for name in meanings.around(entry.id, NEAR, by_text=0.5))
    alike = (other for other in near if other.kind == entry.kind and not other.due)
    pairs = ((other, entry) if (other.said, other.id) < (entry.said, entry.id) else (entry, other) for other in alike)
    return list(islice((p for p in pairs if _may_give_way(*p) or _echoes(*p) or _echoes(*p[::-1])), NEIGHBOURS))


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
    home: Home, fresh: Sequence[Entry], entries: Mapping[str, Entry], meanings: Meanings
) -> dict[str, str]:
    """An entry joins the skill whose first entry is about the same work, or begins one."""
    firsts = {e.skill: e for e in reversed(list(entries.values())) if e.skill and e.skill != PREFERENCES}
    begun = {first.id: name for name, first in firsts.items()}
    names = {}
    for entry in fresh:
        if entry.skill or entry.kind == "fact" or entry.due:
            names[entry.id] = entry.skill
        elif not entry.task:
            names[entry.id] = PREFERENCES
        else:
            near = meanings.around(entry.id, NEAR, by_text=0)
            likely = list(islice((begun[name] for name in near if name in begun), NEIGHBOURS))
            chances = fit(embedder(home.embeddings), entry.task, [Wording("", firsts[name].task) for name in likely])
            chance, name = max(zip(chances, likely, strict=True), default=(0.0, ""))
            if chance < FITS:
                name = slug(" ".join(word for word in entry.task.split() if not any(map(str.isdigit, word))))
                name += f"-{fingerprint(entry.task)[:6]}" if name in (*firsts, PREFERENCES, "unnamed") else ""
                begun[firsts.setdefault(name, entry).id] = name
            names[entry.id] = name
    return names
