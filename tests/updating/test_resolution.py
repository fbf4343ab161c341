from datetime import date, timedelta

import pytest

from nightwiki.ledger.facts import changes_after
from nightwiki.queries.past import facts_as_of
from nightwiki.queries.why import explain
from tests.scripted import START, conflicts_of, deletion, facts_of, page, record, run_night

OLD, NEW, MOVED = "Kiln / glaze is matte", "Kiln / glaze is gloss", "Kiln / glaze is now gloss"


def standing(home):
    return [(fact.status, fact.value) for fact in facts_of(home)], [conflict.kind for conflict in conflicts_of(home)]


def changes(home):
    with home.ledger.read() as connection:
        return [change.kind for change in changes_after(connection, 0)]


CURRENT, STALE = ([("current", "gloss")], []), ([("current", "gloss")], ["stale"])
DISPUTED = ([("disputed", "matte or gloss")], ["disputed"])


@pytest.mark.parametrize(
    ("records", "expected"),
    [
        pytest.param([page("spec", OLD), record("m", NEW, 5)], DISPUTED, id="newest does not win"),
        pytest.param([page("spec", OLD), record("m", MOVED, 5)], STALE, id="a page goes stale"),
        pytest.param([record("a", OLD), record("m", MOVED, 5)], CURRENT, id="a message does not"),
        pytest.param([page("p", OLD, title="Minutes"), record("m", MOVED, 5)], CURRENT, id="nor do minutes"),
        pytest.param(
            [page("p", f"# Log\n## 27 February 2026\n{OLD}"), record("m", MOVED, 5)], CURRENT, id="nor a dated entry"
        ),
        pytest.param(
            [record("T-1", OLD, 0, "ticket", fields={"Status": "Done"}), record("m", MOVED, 5)],
            CURRENT,
            id="nor a closed ticket",
        ),
        pytest.param([record("a", OLD), page("spec", OLD, 1), page("spec", NEW, 5)], CURRENT, id="an edit is a change"),
        pytest.param(
            [page("a", OLD), page("b", OLD, 1), page("b", NEW, 5)], STALE, id="which leaves other pages stale"
        ),
        pytest.param([record("m", OLD), record("m", NEW, 1)], CURRENT, id="a message can be edited too"),
        pytest.param(
            [record("a", OLD), record("m", MOVED, 5), record("late", OLD, 9)], CURRENT, id="a late repeat is no dispute"
        ),
        pytest.param(
            [page("spec", f"Teh plan. {OLD}"), record("m", MOVED, 5), page("spec", f"The plan. {OLD}", 9)],
            STALE,
            id="fixing a typo does not make the old claim the newest",
        ),
        pytest.param(
            [page("spec", NEW), record("a", "Kiln / glaze is now matte", 2), record("b", MOVED, 5)],
            CURRENT,
            id="change and change back",
        ),
        pytest.param([page("a", NEW), page("b", OLD, 1), page("b", "Later.", 5)], CURRENT, id="a side is edited away"),
        pytest.param([page("a", OLD), page("a", "Later.", 5)], ([], []), id="all is edited away"),
    ],
)
def test_what_the_evidence_gives(home, records, expected):
    run_night(home, records)
    assert standing(home) == expected


def test_a_conflict_keeps_its_id_and_closes_when_the_page_is_fixed(home):
    run_night(home, [page("spec", OLD, author="Bo Lind")], date(2026, 3, 2))
    run_night(home, [record("m", MOVED, 24)], date(2026, 3, 3))
    run_night(home, [record("again", NEW, 48)], date(2026, 3, 4))
    (conflict,) = conflicts_of(home)
    assert (conflict.id, conflict.fact, conflict.opened) == ("C1", "F1", date(2026, 3, 3))
    assert [(side.value.text, side.outdated, side.editor) for side in conflict.sides] == [
        ("gloss", False, None),
        ("matte", True, "Bo Lind"),
    ]

    run_night(home, [page("spec", NEW, 72)], date(2026, 3, 5))
    (fact,) = facts_of(home)
    assert (fact.id, fact.valid_from, fact.learned) == ("F1", START + timedelta(hours=24), date(2026, 3, 3))
    assert [citation.id for citation in fact.citations] == ["m", "spec", "again"]
    assert [answer.value.text for answer in fact.replaced] == ["matte"]
    assert changes(home) == ["added", "changed", "opened", "closed"]


def test_a_deletion_withdraws_what_rested_on_it_and_its_id_is_not_reused(home):
    said = record("m", OLD)
    run_night(home, [said])
    run_night(home, [deletion(said, 5), record("other", "Wheel / speed is slow", 6)])
    assert [fact.id for fact in facts_of(home)] == ["F2"]
    with home.ledger.read() as connection:
        assert explain(connection, "f1").fact.status == "withdrawn"


def test_a_backfill_does_not_override_newer_truth(home):
    run_night(home, [record("m", MOVED, 100)])
    run_night(home, [record("old", "Kiln / glaze is now matte", 1)], cause="backfill")
    assert standing(home) == CURRENT
    assert changes(home) == ["added"]


def test_a_first_reply_moves_a_message_into_a_thread_without_a_change(home):
    run_night(home, [record("m", OLD)])
    reply = record("r", "good", 1, parent="m")
    run_night(home, [reply])
    run_night(home, [deletion(reply, 2)])
    assert [fact.id for fact in facts_of(home)] == ["F1"]
    assert changes(home) == ["added"]


def test_facts_as_of_a_day(home):
    run_night(home, [page("spec", OLD, 24), record("m", NEW, 48), page("spec", NEW, 96)])
    with home.ledger.read() as connection:
        days = [
            [fact.value for fact in facts_as_of(connection, date(2026, 3, d), home.settings.zone)] for d in range(2, 7)
        ]
    assert days == [[], ["matte"], ["matte or gloss"], ["matte or gloss"], ["gloss"]]


def test_an_edit_reads_only_its_section(home):
    sections = [f"## Part {name}\nSome words about {name}." for name in "abc"]
    run_night(home, [page("spec", "\n".join(sections))])
    reader = run_night(home, [page("spec", "\n".join(sections).replace("about a", "on a"), 5)])
    assert [passage.headings for passage in reader.read] == [("Part a",)]


def test_a_ticket_moving_through_its_workflow_is_not_read_again(home):
    run_night(home, [record("T-1", OLD, 0, "ticket", fields={"Status": "To Do"})])
    assert run_night(home, [record("T-1", OLD, 5, "ticket", fields={"Status": "In Progress"})]).read == []


def test_open_work_is_kept_apart_and_closed_by_evidence(home):
    run_night(home, [record("a", "Kiln / firing is blocked")])
    assert facts_of(home) == []
    assert [(item.value, item.work.owner) for item in facts_of(home, work=True)] == [("open", "Ada Byrne")]
    run_night(home, [record("b", "Kiln / firing is unblocked", 30)])
    assert [(item.id, item.value) for item in facts_of(home, work=True)] == [("F1", "closed")]
