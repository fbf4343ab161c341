"""The summarise step: the model's reply, checked against the session."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from nightwiki.lessons.remote.borrowing import Borrowing
from nightwiki.lessons.remote.replies import FoundLesson, SessionReply
from nightwiki.lessons.remote.showing import MOST_CHARACTERS, show_session
from nightwiki.model.cleaning import clean_text
from nightwiki.model.session import Lesson, Session, Summary
from nightwiki.reading.quoting import locate
from nightwiki.reading.remote.task import Task

LONGEST_TASK = 200
LONGEST_LINE = 600
MOST_ENTRIES = 40


def _read(sessions: Sequence[Session], reply: SessionReply) -> dict[int, Summary]:
    [session] = sessions
    said = [turn.text for turn in session.turns if turn.role == "user"]
    steps = [step for turn in session.turns for step in turn.steps]
    results = [step.result for step in steps]
    done = [*(turn.text for turn in session.turns), *(_unescaped(step.arguments) for step in steps)]
    not_said, not_done = Borrowing(said, results), Borrowing(done, results)
    lessons = (_lesson(found, session) for found in reply.lessons)
    named = "\n".join((*done, *results)).replace("\\", "/")
    summary = Summary(
        task=_line(reply.task or next(iter(said), ""), LONGEST_TASK),
        ending=reply.ending if session.ending == "unknown" else session.ending,
        worked=tuple(line for step in reply.worked if (line := _line(step)) and not not_done.shows_in(line))[
            :MOST_ENTRIES
        ],
        dead_ends=_distinct(reply.dead_ends),
        lessons=tuple(dict.fromkeys(each for each in lessons if each and not not_said.shows_in(each.text))),
        files=_distinct(path for path in reply.files if _names(named, path)),
    )
    return {0: summary}


def _lesson(found: FoundLesson, session: Session) -> Lesson | None:
    if not 0 <= found.turn < len(session.turns) or (turn := session.turns[found.turn]).role != "user":
        return None
    span, text = locate(found.quote.replace("‹", "<"), turn.text), _line(found.text)
    if not span or not text:
        return None
    trigger = "_".join(re.findall(r"[^\W_]+", (found.trigger or "").lower()))[:60]
    return Lesson(found.turn, turn.text[slice(*span)], text, _line(found.task, LONGEST_TASK), trigger)


def _names(text: str, path: str) -> bool:
    """A path may be given from any of its folders down, but `port.md` is not named by `report.md`."""
    path = path.strip().replace("\\", "/")
    return bool(path and re.search(rf"(?<![\w.-]){re.escape(path)}(?![\w-]|\.\w)", text))


def _unescaped(arguments: str) -> str:
    return re.sub(r"\\([\\\"nt])", lambda escape: " " if escape[1] in "nt" else escape[1], arguments)


def _line(text: str, most: int = LONGEST_LINE) -> str:
    return " ".join(clean_text(text).split())[:most]


def _distinct(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(_line, texts))))[:MOST_ENTRIES]


def _show(_: int, session: Session) -> str:
    return show_session(session)


# One session to a request, so that nothing in one can reach the summary of another.
SUMMARISE = Task(
    "summarise",
    SessionReply,
    _show,
    _read,
    characters=MOST_CHARACTERS,
    items=1,
    reply_share=0.1,
    prompts=Path(__file__).parent / "prompts",
)
