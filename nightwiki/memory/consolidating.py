"""The night's second step: a repeat is merged, and a newer instruction replaces an older one.

The time at which a thing was said decides, never the order of arrival.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import chain, islice, takewhile

from nightwiki.home import Home
from nightwiki.ledger.entries import entry_vectors, list_entries, load_entries, update_entries
from nightwiki.ledger.sessions import load_episodes
from nightwiki.ledger.statements import batches
from nightwiki.lessons.reader import Relation, SessionReader, Wording
from nightwiki.memory.nearness import Meanings
from nightwiki.memory.remembering import replaced
from nightwiki.memory.works import name_skills
from nightwiki.model.entry import Entry, Status
from nightwiki.model.scope import Scope
from nightwiki.model.session import Turn
from nightwiki.reading.embedding import embedder
from nightwiki.reading.reader import Unanswered
from nightwiki.updating.progress import Outcome

NEIGHBOURS = 6
NEAR = 0.3
MOST_EVIDENCE = 10
AT_ONCE = 64
LONGEST_ANSWER = 2000
ONE_SITTING = timedelta(days=1)
Pair = tuple[Entry, Entry]
"""The older, and the newer."""


def consolidate(home: Home, scope: Scope, reader: SessionReader, now: datetime, outcome: Outcome) -> None:
    with home.ledger.read() as connection:
        entries = {entry.id: entry for entry in reversed(list_entries(connection, [scope]))}
        meanings = Meanings(entry_vectors(connection, [scope]))
    fresh = [entry for entry in entries.values() if not entry.settled]
    skills = name_skills(embedder(home.embeddings), fresh, entries, meanings)
    pairs = list(dict.fromkeys(pair for entry in fresh for pair in _pairs(entry, entries, meanings, skills)))
    said = _wordings(home, scope, {entry for pair in pairs for entry in pair}, skills)
    relations = dict(zip(pairs, reader.relate([(said[old.id], said[new.id]) for old, new in pairs]), strict=True))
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


def _pairs(entry: Entry, entries: Mapping[str, Entry], meanings: Meanings, skills: Mapping[str, str]) -> list[Pair]:
    if entry.kind == "episode" or entry.due or entry.status != "current":
        return []
    names = meanings.around(entry.id, NEAR, by_text=0.5)
    if entry.task and entry.kind == "rule":  # its own skill's rules come first, however they are worded
        own = (entries[name] for name in meanings.around(entry.id, -1, by_text=1) if skills[name] == skills[entry.id])
        rules = (other.id for other in own if other.kind == "rule" and other.status == "current")
        names = chain(islice(rules, NEIGHBOURS - 2), names)
    near = (entries[name] for name in dict.fromkeys(names))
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


def _wordings(home: Home, scope: Scope, entries: Iterable[Entry], skills: Mapping[str, str]) -> dict[str, Wording]:
    wordings = {}
    for batch in batches(list(entries), AT_ONCE):
        with home.ledger.read() as connection:
            episodes = load_episodes(connection, [scope], {entry.evidence[0].session or "" for entry in batch})
        for entry in batch:
            first = entry.evidence[0]
            turns = episodes[first.session].session.turns if first.session in episodes else ()
            answers = _answer(reversed(turns[: first.turn])), _answer(turns[first.turn + 1 :])
            wordings[entry.id] = Wording(entry.text, entry.task, skills[entry.id], answers)
    return wordings


def _answer(turns: Iterable[Turn]) -> str:
    return " ".join(turn.text for turn in takewhile(lambda turn: turn.role == "assistant", turns))[:LONGEST_ANSWER]
