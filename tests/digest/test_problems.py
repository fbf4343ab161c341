from datetime import timedelta

from nightwiki.digest.due import due_digest
from nightwiki.ledger.sources import SourceState, save_source
from nightwiki.ledger.work import MOST_FAILURES, Waiting, enqueue, note_failure
from tests.digest.mornings import after, morning, night, on, said
from tests.interfaces.calling import call
from tests.scripted import START

FIGMA = '[digest]\nagenda = false\n[figma]\nfiles = ["k"]'


def pulled(home, day, worked=None, **state):
    attempted, succeeded = (START + timedelta(hours=on(each)) for each in (day, worked or day))
    with home.ledger.write() as connection:
        save_source(connection, SourceState(name="figma", attempted=attempted, succeeded=succeeded, **state))


def problems(digest):
    return [problem.text for problem in digest.problems]


def test_a_failed_source_is_named_every_day_but_once_a_day(team):
    home = team(FIGMA)
    pulled(home, 4, 3, error="its token has expired")
    assert problems(after(home, 4)) == ["Figma was not read last night: its token has expired"]
    assert morning(home).quiet
    assert problems(after(home, 5)) == ["Figma has not been read since 3 Mar: its token has expired"]


def test_an_outage_can_be_muted_but_the_next_one_is_said(team):
    home = team(FIGMA)
    pulled(home, 4, 3, error="its token has expired")
    (problem,) = after(home, 4).problems
    assert call(home.path, "correct", "figma-260101", "--mute").status == 2
    assert call(home.path, "correct", problem.id, "--mute").status == 0
    assert after(home, 5).quiet
    pulled(home, 7, 6, error="its token has expired")
    assert problems(after(home, 7)) == ["Figma was not read last night: its token has expired"]


def test_what_an_outage_held_back_is_news_when_it_arrives(team):
    home = team(FIGMA)
    pulled(home, 12, 3, error="its token has expired")
    after(home, 12)
    pulled(home, 13)
    assert after(home, 13, said("late", "Kiln / glaze is now blue", 4)).top


def test_a_source_that_was_removed_from_the_configuration_is_not_named(team):
    home = team()
    pulled(home, 4, 3, error="its token has expired")
    assert after(home, 4).quiet


def test_items_that_failed_are_named_without_nagging(team):
    home = team(FIGMA)
    pulled(home, 4, failures={"k": "the file is gone"})
    assert problems(after(home, 4)) == ["1 item in Figma could not be read: the file is gone"]
    assert after(home, 5).quiet


def test_the_schedule_notices_a_missing_night_and_a_missing_pull(team):
    home = team(FIGMA)
    pulled(home, 3)
    assert problems(morning(home, 4)) == ["Last night's run did not complete. This is as of 3 Mar"]
    night(home, 5)
    assert problems(morning(home, 5)) == ["Figma has not been read since 3 Mar: no pull ran"]


def test_a_night_that_starts_in_the_evening_is_not_missing(team):
    assert morning(team('[night]\nat = "23:00"'), 4).quiet


def test_a_home_without_a_night_says_so(home):
    assert problems(due_digest(home)) == ["No night has completed yet, so nothing has been read"]


def test_work_that_the_reader_left_is_counted(team):
    home = team()
    with home.ledger.write() as connection:
        enqueue(connection, "read", [Waiting(key, "source") for key in "abc"])
        for _ in range(MOST_FAILURES):
            note_failure(connection, "read", "c", "the reply made no sense")
    waiting, aside = problems(due_digest(home))
    assert "2 items still waiting" in waiting
    assert "gave up on 1 item" in aside
