"""The night's first step: each unread session becomes an episode, and its lessons become rules."""

from collections.abc import Sequence
from dataclasses import replace

import sqlalchemy as sa

from nightwiki.home import Home
from nightwiki.ledger import schema
from nightwiki.ledger.entries import add_entries, load_entries
from nightwiki.ledger.remit import load_remit
from nightwiki.ledger.sessions import Episode, episode_ids, load_episodes, save_episode
from nightwiki.ledger.statements import batches
from nightwiki.ledger.work import MOST_FAILURES
from nightwiki.lessons.reader import SessionReader
from nightwiki.lessons.triggers import trigger_name
from nightwiki.lessons.works import setting_of
from nightwiki.memory.items import one_line
from nightwiki.memory.nearness import vectors_of
from nightwiki.memory.remembering import LONGEST_LABEL, LONGEST_TEXT
from nightwiki.model.cleaning import clean_text
from nightwiki.model.counting import counted
from nightwiki.model.entry import Entry, Evidence
from nightwiki.model.fingerprint import fingerprint
from nightwiki.model.scope import Scope
from nightwiki.model.session import Lesson, Summary
from nightwiki.reading.reader import Unanswered
from nightwiki.reading.remit_lines import ignored_as
from nightwiki.updating.progress import Outcome, report_progress

AT_ONCE = 64
MOST_FILES = 5


def unread_sessions(connection: sa.Connection, scope: Scope) -> list[str]:
    return episode_ids(connection, [scope], schema.sessions.c.unread, schema.sessions.c.failures < MOST_FAILURES)


def read_sessions(home: Home, scope: Scope, names: Sequence[str], reader: SessionReader, outcome: Outcome) -> None:
    for number, batch in enumerate(batches(names, AT_ONCE)):
        report_progress("Reading sessions", number * AT_ONCE, len(names))
        with home.ledger.read() as connection:
            episodes = list(load_episodes(connection, [scope], batch).values())
            remit = load_remit(connection)
        for episode, reply in zip(episodes, reader.summarise([each.session for each in episodes]), strict=True):
            if isinstance(reply, Unanswered):
                outcome.left[reply] += 1
                if reply.own_fault:
                    _store(home, episode, replace(episode, failures=episode.failures + 1), [])
                continue
            quoted = (each for each in reply.lessons if _is_quoted(episode, each))
            summary = replace(
                reply, lessons=tuple(each for each in quoted if not ignored_as(remit, f"{each.text}\n{each.task}"))
            )
            rules = [_rule(episode, lesson) for lesson in summary.lessons if lesson.turn >= episode.turns_read]
            read = replace(episode, summary=summary, unread=False, turns_read=len(episode.session.turns))
            _store(home, episode, read, [_episode_entry(episode, summary), *rules])
            outcome.counts.update({"sessions read": 1, "lessons": len(rules)})


def _store(home: Home, before: Episode, after: Episode, entries: Sequence[Entry]) -> None:
    vectors = vectors_of(home, entries) if entries else []
    with home.ledger.write() as connection:
        if load_episodes(connection, [before.scope], [before.id]).get(before.id) != before:
            return  # it grew, or was erased, while it was being read
        save_episode(connection, after)
        old = load_entries(connection, [before.scope], [before.id]).get(before.id)
        if old and old.status == "deleted":
            return
        if entries:
            connection.execute(schema.entries.delete().where(schema.entries.c.id == before.id))
        add_entries(connection, entries, vectors)


def _is_quoted(episode: Episode, lesson: Lesson) -> bool:
    """Only the user teaches. What an agent or a tool said may be the wiki's own text, or a stranger's."""
    turns = episode.session.turns
    said = turns[lesson.turn] if 0 <= lesson.turn < len(turns) else None
    return bool(said and said.role == "user" and lesson.quote.strip() and one_line(lesson.quote) in one_line(said.text))


def _rule(episode: Episode, lesson: Lesson) -> Entry:
    task, trigger = _line(lesson.task, LONGEST_LABEL), trigger_name(_line(lesson.trigger, LONGEST_LABEL))
    said = min(episode.session.turns[lesson.turn].at or episode.session.at, episode.session.at)
    return Entry(
        f"M{fingerprint(episode.id, lesson.turn, lesson.quote, lesson.text)[:12]}",
        episode.scope,
        "rule",
        _line(lesson.text or lesson.quote, LONGEST_TEXT),
        (Evidence(lesson.quote[:LONGEST_TEXT], said, session=episode.id, turn=lesson.turn),),
        task=task,
        always=not (task or trigger),
        trigger=trigger,
    )


def _episode_entry(episode: Episode, summary: Summary) -> Entry:
    """It leaves the lessons out: they may be replaced, and it must not bring them back."""
    task = _line(summary.task, LONGEST_LABEL) or "A session with no request"
    about: list[str] = [] if summary.ending == "unknown" else [summary.ending]
    about += [counted(len(summary.dead_ends), "dead end")] if summary.dead_ends else []
    about += [f"made {', '.join(summary.files[:MOST_FILES])}"] if summary.files else []
    text = _line(f"{task} [{'; '.join(about)}]" if about else task, LONGEST_TEXT)
    evidence = (Evidence(task, episode.session.at, session=episode.id),)
    setting = clean_text(setting_of(episode.session.turns))
    return Entry(episode.id, episode.scope, "episode", text, evidence, task=task, setting=setting)


def _line(text: str, most: int) -> str:
    return one_line(clean_text(text))[:most]
