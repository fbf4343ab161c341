from datetime import date

import pytest

from nightwiki import rulings
from nightwiki.errors import UsageError
from nightwiki.ledger.facts import changes_after, last_sequence
from nightwiki.ledger.work import backlog
from nightwiki.queries.past import facts_as_of
from nightwiki.queries.why import explain
from tests.rulings.kiln import (
    LATER,
    RECORDS,
    AwayReader,
    LonerReader,
    OtherReader,
    about,
    by,
    change_reader,
    conflict_on,
    id_of,
    rebuild,
    state,
)
from tests.scripted import conflicts_of, deletion, facts_of, page, record, run_night

RULINGS = {
    "pick the page": ("heat", lambda h, i: rulings.pick(h, i, 1, by()), (["900"], [])),
    "pick the message": ("heat", lambda h, i: rulings.pick(h, i, 2, by()), (["950"], ["stale"])),
    "pick the old side": ("launch", lambda h, i: rulings.pick(h, i, 2, by()), (["2026-04-03"], [])),
    "a third answer": ("launch", lambda h, i: rulings.answer(h, i, "20 April", by()), (["2026-04-20"], ["stale"])),
    "an answer of words": ("fuel", lambda h, i: rulings.answer(h, i, "wood", by()), (["wood"], [])),
    "dismiss a dispute": ("heat", lambda h, i: rulings.dismiss(h, i, by()), (["900", "950"], [])),
    "dismiss a stale page": ("launch", lambda h, i: rulings.dismiss(h, i, by()), (["2026-04-17"], [])),
    "retract": ("launch", lambda h, i: rulings.retract(h, i, by()), ([], [])),
    "split": ("heat", lambda h, i: rulings.split_topic(h, i, ["m2"], by()), (["900", "950"], [])),
}
each_ruling = pytest.mark.parametrize(("question", "rule", "expected"), RULINGS.values(), ids=RULINGS)


def everything(home):
    return facts_of(home), facts_of(home, work=True), conflicts_of(home)


@each_ruling
def test_it_takes_effect_at_once_on_its_own_topic_and_survives(kiln, question, rule, expected):
    def others():
        return [[each for each in some if each.question != question] for some in everything(kiln)]

    before = others()
    ruling = rule(kiln, id_of(kiln, question))
    assert state(kiln, question) == expected
    assert others() == before
    assert {change.cause for change in ruling.changes} == {"correction"}

    ruled = everything(kiln)
    with kiln.ledger.read() as connection:
        sequence = last_sequence(connection)
    assert run_night(kiln, RECORDS, date(2026, 3, 21)).read == []
    rebuild(kiln)
    assert everything(kiln) == ruled
    change_reader(kiln, OtherReader())
    assert state(kiln, question) == expected
    assert [fact.id for fact in facts_of(kiln)] == [fact.id for fact in ruled[0]]
    with kiln.ledger.read() as connection:
        assert list(changes_after(connection, sequence)) == []
        assert backlog(connection).keys() <= {"page"}


@each_ruling
def test_undo_gives_back_what_the_sources_say(kiln, question, rule, expected):
    before = state(kiln, question)
    ruling = rule(kiln, id_of(kiln, question))
    assert rulings.undo(kiln, ruling.correction.id, by()).changes
    assert state(kiln, question) == before != expected
    assert not [c for fact in facts_of(kiln) for c in fact.citations if c.source == "correction"]
    assert rulings.undo(kiln, ruling.correction.id, by()).repeated
    rebuild(kiln)
    assert state(kiln, question) == before


def test_an_answer_holds_together_what_another_reader_parts(kiln):
    rulings.answer(kiln, id_of(kiln, "heat"), "1000", by())
    change_reader(kiln, LonerReader())
    assert state(kiln, "heat") == (["1000"], ["stale"])
    assert state(kiln, "launch") == (["2026-04-03", "2026-04-17"], [])


def test_it_is_cited_first_and_no_reader_sees_it(kiln):
    rulings.pick(kiln, conflict_on(kiln, "heat").id, 1, by(place="Slack", url="https://slack.example.com/r"))
    first, second = about(kiln, "heat")[0].citations
    assert (first.source, first.author, first.at, first.quote) == ("correction", "Noor Aziz", by().at, "heat: 900")
    assert (first.url, second.id) == ("https://slack.example.com/r", "spec")
    reader = OtherReader()
    change_reader(kiln, reader)
    assert not [part for passage in reader.read for part in passage.parts if "heat: 900" in part.text]


def test_a_later_change_replaces_it_and_why_has_the_trail(kiln):
    name = id_of(kiln, "launch")
    rulings.answer(kiln, name, "20 April", by())
    run_night(kiln, [record("repeat", "Kiln / launch is 17 April 2026", LATER)])
    run_night(kiln, [record("backfilled", "Kiln / launch is now 9 April 2026", 150)])
    assert about(kiln, "launch")[0].value == "2026-04-20"
    run_night(kiln, [record("moved", "Kiln / launch is now 4 May 2026", LATER + 48)])
    with kiln.ledger.read() as connection:
        story = explain(connection, name)
        then = {fact.id: fact.value for fact in facts_as_of(connection, date(2026, 3, 12), kiln.settings.zone)}
    assert (story.fact.value, then[name]) == ("2026-05-04", "2026-04-20")
    assert story.fact.replaced[-1].citations[0].author == "Noor Aziz"
    assert [claim.id for claim in story.corrections] == ["R1"]
    assert [c.cause for c in story.changes if c.kind == "changed"] == ["correction", "source"]


def test_in_a_home_that_replays_old_nights_the_next_night_is_later(kiln):
    rulings.answer(kiln, id_of(kiln, "launch"), "20 April", rulings.By("Noor Aziz"))
    assert about(kiln, "launch")[0].value == "2026-04-20"
    run_night(kiln, [record("moved", "Kiln / launch is now 4 May 2026", 19 * 24)], date(2026, 3, 21))
    assert about(kiln, "launch")[0].value == "2026-05-04"


def test_a_dismissed_conflict_stays_dismissed_while_its_sides_go_on(kiln):
    for question in ("heat", "launch"):
        rulings.dismiss(kiln, conflict_on(kiln, question).id, by())
    reworded = "Note. Kiln / launch is 3 April 2026\n\nNote. Kiln / heat is "
    run_night(kiln, [record("again", "Kiln / heat is 950", LATER), page("spec", f"{reworded}900", LATER)])
    assert (state(kiln, "heat"), conflicts_of(kiln)) == ((["900", "950"], []), [])
    run_night(kiln, [page("spec", f"{reworded}920", LATER + 1)])
    assert (state(kiln, "heat"), conflicts_of(kiln)) == ((["920", "950"], []), [])
    run_night(kiln, [page("plan", "Kiln / launch is 3 April 2026", 1)])
    assert [citation.id for citation in conflict_on(kiln, "launch").sides[1].citations] == ["plan"]


def test_a_repeat_does_not_undo_a_retraction_but_a_change_does(kiln):
    name = id_of(kiln, "fuel")
    rulings.retract(kiln, name, by())
    run_night(kiln, [record("again", "Kiln / fuel is gas", LATER)])
    assert about(kiln, "fuel") == []
    run_night(kiln, [record("moved", "Kiln / fuel is now gas", LATER + 1)])
    assert [(fact.id, fact.value) for fact in about(kiln, "fuel")] == [(name, "gas")]


def test_an_answer_outlives_its_records_and_can_still_be_replaced(kiln):
    name = id_of(kiln, "fuel")
    rulings.answer(kiln, name, "wood", by())
    run_night(kiln, [deletion(RECORDS[3], LATER)])
    rebuild(kiln)
    assert [(fact.id, fact.value) for fact in about(kiln, "fuel")] == [(name, "wood")]
    run_night(kiln, [record("moved", "Kiln / fuel is now coal", LATER + 1)])
    assert [(fact.id, fact.value) for fact in about(kiln, "fuel")] == [(name, "coal")]


def test_merged_topics_disagree_and_a_ruling_on_top_can_be_retracted(kiln):
    run_night(kiln, [page("plan", "Kiln / power is wood", 100)])
    fuel, power = id_of(kiln, "fuel"), id_of(kiln, "power")
    rulings.merge_topics(kiln, fuel, power, by())
    assert state(kiln, "power") == (["gas or wood"], ["disputed"])
    rulings.answer(kiln, power, "oil", by(201))
    change_reader(kiln, OtherReader())
    assert state(kiln, "power") == (["oil"], ["stale"])
    rulings.retract(kiln, fuel, by(202))
    assert state(kiln, "power") == ([], [])
    for name in ("R3", "R2", "R1"):
        rulings.undo(kiln, name, by(203))
    assert (state(kiln, "fuel"), state(kiln, "power")) == ((["gas"], []), (["wood"], []))


def test_it_does_not_wait_for_a_model_that_is_away(kiln):
    run_night(kiln, [record("new", "Kiln / heat is 975", 130)], reader=AwayReader())
    rulings.pick(kiln, id_of(kiln, "heat"), 1, by())
    assert state(kiln, "heat") == (["900"], [])
    run_night(kiln)
    assert state(kiln, "heat") == (["900"], [])


def test_open_work_can_be_closed_or_called_wrong(kiln):
    name = id_of(kiln, "the permit", work=True)
    rulings.answer(kiln, name, "Done", by())
    assert [fact.value for fact in facts_of(kiln, work=True)] == ["closed"]
    rulings.retract(kiln, name, by(201))
    assert facts_of(kiln, work=True) == []


def test_a_bare_number_keeps_the_unit(home):
    run_night(home, [page("spec", "Kiln / fee is 2%")])
    rulings.answer(home, "F1", "1.5", by())
    assert facts_of(home)[0].statement == "fee: 1.5%"


def test_the_same_origin_rules_once(kiln):
    name = conflict_on(kiln, "heat").id
    first, again = (rulings.dismiss(kiln, name, by(origin="slack 12.5")) for _ in range(2))
    assert (first.repeated, again.repeated, again.correction) == (False, True, first.correction)


@pytest.mark.parametrize(
    ("rule", "said"),
    [
        (lambda h: rulings.answer(h, id_of(h, "launch"), "soonish", by()), "takes a date, such as"),
        (lambda h: rulings.answer(h, id_of(h, "launch"), "3 May or 9 May", by()), "more than one date"),
        (lambda h: rulings.answer(h, id_of(h, "fuel"), "x" * 201, by()), "1 to 200 characters"),
        (lambda h: rulings.answer(h, id_of(h, "the permit", work=True), "soon", by()), "is open work"),
        (lambda h: rulings.pick(h, id_of(h, "heat"), 0, by()), "1 for 900, 2 for 950"),
        (lambda h: rulings.dismiss(h, id_of(h, "fuel"), by()), "has no open conflict"),
        (lambda h: rulings.retract(h, "F99", by()), "no fact or conflict called 'F99'"),
        (lambda h: rulings.split_topic(h, id_of(h, "heat"), ["m3"], by()), "notion:spec, slack:m2"),
        (lambda h: rulings.merge_topics(h, id_of(h, "heat"), conflict_on(h, "heat").id, by()), "already the one"),
        (lambda h: rulings.snooze(h, "F1", date(2026, 1, 1), by()), "not in the future"),
        (lambda h: rulings.undo(h, "R7", by()), "no correction called"),
    ],
)
def test_what_cannot_be_done_says_why_and_stores_nothing(kiln, rule, said):
    with pytest.raises(UsageError, match=said):
        rule(kiln)
    with kiln.ledger.read() as connection:
        assert rulings.count_rulings(connection) == {}


def test_muted_and_snoozed_ids_are_listed_and_counted(kiln):
    run_night(kiln, [record("KLN-7", "", 0, "ticket")])
    rulings.mute(kiln, "f1", by())
    rulings.mute(kiln, "KLN-7", by())
    rulings.snooze(kiln, "C1", date(2026, 4, 1), by())
    rulings.undo(kiln, rulings.mute(kiln, "C1", by()).correction.id, by())
    with kiln.ledger.read() as connection:
        assert rulings.silenced(connection) == {"F1": None, "KLN-7": None, "C1": date(2026, 4, 1)}
        assert rulings.count_rulings(connection) == {"mute": 2, "snooze": 1}
