"""A session's task, lessons and ending."""

from collections.abc import Sequence
from itertools import takewhile

from nightwiki.lessons.local import steps
from nightwiki.lessons.local.remarks import Remark, read_remarks
from nightwiki.lessons.local.requests import find_request, is_work, moves_on
from nightwiki.lessons.local.teaching import Exchange, find_lessons
from nightwiki.model.session import Ending, Lesson, Session, Summary
from nightwiki.reading.embedding import Embedder
from nightwiki.reading.local.words import cue

_PLEASED = cue(
    r"""thanks?|thx|ty|cheers|perfect|great|lovely|excellent|brilliant|awesome|nice|lgtm|spot on|ship it|that's it
    |(?:looks|all|that's) (?:good|right)|(?:that|it) (?:works|worked|did it)|much better|exactly"""
)
_DISPLEASED = cue(
    r"""still (?:\w+ )?(?:broken|wrong|fail\w*|not)|(?:didn't|doesn't|did not|does not|not) work\w*|give up|forget it
    |never ?mind|do it myself|useless|thanks anyway"""
)
_GAVE_UP = cue(r"i (?:couldn't|could not|can't|cannot|was unable|am unable|wasn't able|failed)|unable to")


def summarise_session(session: Session, embedder: Embedder) -> Summary:
    tasks: list[str] = []
    lessons: list[Lesson] = []
    opening = ""
    for index, turn in enumerate(session.turns):
        if turn.role != "user":
            continue
        remarks = read_remarks(turn.text, embedder, seeks_task=not tasks)
        answers = list(takewhile(lambda each: each.role == "assistant", session.turns[index + 1 :]))
        exchange = Exchange(index, turn.text, remarks, " ".join(each.text for each in answers).strip())
        opening = opening or _first_words(remarks)
        at_hand = tasks[-1] if tasks else ""
        request = find_request(remarks, is_first=not tasks, is_answered=any(map(is_work, answers)))
        if not request or (tasks and not moves_on(request, at_hand)):
            lessons += find_lessons(exchange, range(len(remarks)), at_hand, reacts=bool(tasks))
            continue
        tasks.append(request.line)
        # What is said before a new request is about the work just done.
        cut = remarks.index(request.remark)
        lessons += find_lessons(exchange, range(cut), at_hand or request.line)
        lessons += find_lessons(exchange, range(cut + 1, len(remarks)), request.line)
    calls = [step for turn in session.turns for step in turn.steps]
    return Summary(
        task=tasks[0] if tasks else opening,
        ending=_ending(session),
        worked=steps.worked(calls),
        dead_ends=steps.dead_ends(calls),
        lessons=tuple({(lesson.text.casefold(), lesson.task): lesson for lesson in lessons}.values()),
        files=steps.files(calls),
    )


def _first_words(remarks: Sequence[Remark]) -> str:
    return next((steps.shorten(each.text) for each in remarks if each.kind != "chat" and not each.is_private), "")


def _ending(session: Session) -> Ending:
    if session.ending != "unknown":
        return session.ending
    last_said = next((turn.text for turn in reversed(session.turns[1:]) if turn.role == "user"), "")
    # A bare "you're welcome" after the user's verdict changes nothing.
    since = session.turns[max((i for i, turn in enumerate(session.turns) if turn.role == "user"), default=-1) + 1 :]
    calls = [step for turn in since for step in turn.steps]
    if (since and _GAVE_UP.search(since[-1].text)) or (calls and calls[-1].failed):
        return "failure"
    if calls:
        return "success"
    return "failure" if _DISPLEASED.search(last_said) else "success" if _PLEASED.search(last_said) else "unknown"
