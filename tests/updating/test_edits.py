"""An edit changes what it touches, and no more."""

from datetime import timedelta

from tests.scripted import START, conflicts_of, facts_of, page, record, run_night

OLD, NEW, MOVED = "Kiln / glaze is matte", "Kiln / glaze is gloss", "Kiln / glaze is now gloss"


def standing(home):
    return sorted(fact.value for fact in facts_of(home)), [conflict.kind for conflict in conflicts_of(home)]


def test_many_edits_to_one_section_leave_the_others_as_they_were(home):
    def spec(glaze, hour):
        return page("spec", f"## Finish\n{glaze}\n## Log\nEntry {hour}", hour)

    run_night(home, [record("m", OLD), spec(OLD, 1), *(spec(NEW, hour) for hour in range(2, 70))])
    assert standing(home) == (["gloss"], [])
    assert facts_of(home)[0].valid_from == START + timedelta(hours=2)
    assert [passage.headings for passage in run_night(home, [spec(NEW, 70)]).read] == [("Log",)]


def test_an_answer_that_is_taken_out_and_later_put_otherwise_was_edited(home):
    run_night(home, [record("m", OLD), page("p", MOVED, 1), page("p", "To do.", 2), page("p", OLD, 3)])
    assert standing(home) == (["matte"], [])


def test_fixing_a_typo_does_not_open_ended_work_again(home):
    said = [record("a", "Teh news. Kiln / firing is blocked"), record("b", "Kiln / firing is unblocked", 5)]
    run_night(home, [*said, record("a", "The news. Kiln / firing is blocked", 9)])
    assert [item.value for item in facts_of(home, work=True)] == ["closed"]
