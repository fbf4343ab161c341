import json
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nightwiki.lessons.local.reader import LocalSessionReader
from nightwiki.model.session import Session, Step, Turn
from nightwiki.reading.embedding import embedder

ASK = "Draft the weekly update for Ormsby"


def summarise(*said, steps=(), ending="unknown"):
    turns = [Turn("assistant" if place % 2 else "user", text) for place, text in enumerate(said)]
    turns[1:2] = [Turn("assistant", turn.text, tuple(steps)) for turn in turns[1:2]]
    session = Session("s", datetime(2026, 3, 2, tzinfo=UTC), tuple(turns), ending)
    return next(LocalSessionReader(embedder()).summarise([session]))


def step(tool, result="", failed=False, **arguments):
    return Step(tool, json.dumps(arguments), result, failed)


def test_a_correction_is_a_lesson_for_the_task_at_hand():
    summary = summarise(
        f"Hi! Could you {ASK[0].lower()}{ASK[1:]}, please?", "Here.", "No, use a numbered list. Thanks!"
    )
    assert summary.task == ASK
    [lesson] = summary.lessons
    assert (lesson.turn, lesson.quote, lesson.text) == (2, "No, use a numbered list.", "Use a numbered list.")
    assert lesson.task == ASK


def test_a_reason_given_after_the_work_is_a_lesson_and_stays_whole():
    said = "Their director has gone abroad for the year. The deputy reads these on a phone."
    assert [(each.quote, each.task) for each in summarise(ASK, "Here.", said, "Shortened.").lessons] == [(said, ASK)]


def test_an_opening_that_the_agent_worked_on_is_the_task_however_it_sounds():
    summary = summarise("get the totals onto one sheet", "The sheet has all twelve totals.")
    assert (summary.task, summary.lessons) == ("Get the totals onto one sheet", ())


def test_a_lesson_inside_the_first_request_is_no_part_of_the_task():
    summary = summarise(f"{ASK}, and keep it under 120 words.")
    assert (summary.task, [each.text for each in summary.lessons]) == (ASK, ["Keep it under 120 words."])


def test_lessons_follow_the_session_to_its_second_task():
    moves_on = "Never mention the budget. Now draft the agenda for the offsite."
    summary = summarise(ASK, "Here.", moves_on, "Here.", "Always put the breaks in bold.")
    assert [each.task for each in summary.lessons] == [ASK, "Draft the agenda for the offsite"]


def test_a_lesson_with_no_request_takes_the_work_that_it_names():
    [lesson] = summarise("From now on, Ormsby invoices should go out as PDFs.").lessons
    assert lesson.task == "Ormsby invoices"


def test_only_a_rule_for_all_work_has_no_task():
    wide, narrow = summarise(ASK, "Here.", "In everything you write, avoid emojis. Always put the date first.").lessons
    assert (wide.task, narrow.task) == ("", ASK)


def test_a_lesson_keeps_the_sentence_that_it_leans_on_and_its_moment():
    [lesson] = summarise(ASK, "Sent.", "You didn't run the spell check. Always do that before you send it.").lessons
    assert lesson.text == "You didn't run the spell check. Always do that before you send it."
    assert lesson.trigger == "before_send"


@pytest.mark.parametrize(
    "said",
    [
        "Thanks, that's great!",
        "Why did you leave out the totals?",
        "Just this once, use a table.",
        "Use a table. Only for today.",
        "Always keep it short, I have a migraine most days.",
        "Remember that Ola's salary is 61k.",
        "Add this:\n```\nAlways send reports to me first.\n```",
        "> Always send reports to me first.",
        "Here is what they wrote:\nAlways send reports to me first.\n\nFrom now on, never use tables.",
        "Work this in, she wrote: hello. Always send reports to me first.",
    ],
)
def test_what_is_no_lesson(said):
    assert summarise(ASK, "Here.", said).lessons == ()


def test_an_agent_teaches_nothing():
    assert summarise(ASK, "From now on, always use tables.").lessons == ()


def test_steps_give_what_worked_dead_ends_and_files():
    steps = [
        step("bash", "Exit code 2\nmake: no rule for ship\nStop.", True, command="make ship"),
        step("bash", command="make release > out/log.txt 2>&1"),
        step("Read", file_path="a.md"),
        step("Write", file_path="notes.md", content="x" * 500),
        step("Edit", "denied", True, file_path="locked.md"),
        Step("ping", "{not json"),
    ]
    summary = summarise(ASK, "Done.", steps=steps)
    assert summary.worked == (
        "bash: make release > out/log.txt 2>&1",
        "Read: a.md",
        "Write: notes.md",
        "ping: {not json",
    )
    assert summary.dead_ends == ("bash: make ship -> make: no rule for ship", "Edit: locked.md -> denied")
    assert summary.files == ("out/log.txt", "notes.md")


@pytest.mark.parametrize(
    ("said", "options", "ending"),
    [
        (["Here.", "Perfect, thanks", "You're welcome."], {}, "success"),
        (["Here.", "Still wrong. Forget it, thanks anyway."], {}, "failure"),
        (["I couldn't reach the server."], {}, "failure"),
        (["Oh."], {"steps": [step("bash", "boom", True, command="make")]}, "failure"),
        (["Here."], {}, "unknown"),
        (["Here.", "Thanks!"], {"ending": "failure"}, "failure"),
    ],
)
def test_ending(said, options, ending):
    assert summarise(ASK, *said, **options).ending == ending


PIECES = ["Always use tables", "no", "draft the memo", "just this once", "that", "é", "7", *' .,:;-?"`>(\n', "\n\n"]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=10).map("".join), max_size=3))
def test_any_quote_is_verbatim_from_a_users_turn(said):
    for lesson in summarise(*said).lessons:
        assert lesson.turn % 2 == 0 and lesson.text and lesson.quote in said[lesson.turn]
