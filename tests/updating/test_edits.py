"""An edit changes what it touches, and no more."""

from dataclasses import replace
from datetime import timedelta

import pytest

from nightwiki.model.claim import Quote, Reading
from nightwiki.model.value import Value
from tests.scripted import START, ScriptedReader, conflicts_of, facts_of, page, record, run_night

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


class Wavering(ScriptedReader):
    """Like a model, it reads an unchanged line a little differently when the text around it has changed."""

    def extract(self, passages):
        for passage, reading in zip(passages, super().extract(passages), strict=True):
            (draft,) = reading.drafts
            text = passage.parts[0].text
            if "Shorter" in text:
                draft = replace(draft, quote=Quote(0, draft.quote.text.partition(" / ")[2]))
            other = replace(draft.says, gist="What is fired", value=Value("choice", "firing", "firing"))
            yield Reading((replace(draft, says=other), draft) if "Both" in text else (draft,))


@pytest.mark.parametrize(
    "edited",
    [
        pytest.param("Teh plan. {}\nMore.", id="another line"),
        pytest.param("The plan. {}", id="a typo in its line"),
        pytest.param("Teh plan. {}\nShorter.", id="quoted otherwise"),
        pytest.param("Teh plan. {}\nBoth.", id="with a second claim"),
    ],
)
def test_a_relative_date_keeps_its_meaning_through_an_edit(home, edited):
    line = "Kiln / firing is tomorrow"
    run_night(home, [page("p", f"Teh plan. {line}"), page("p", edited.format(line), 240)], reader=Wavering())
    assert standing(home) == (["2026-03-03", *["firing"] * ("Both" in edited)], [])


@pytest.mark.parametrize("last", ["satin", "ash"])
def test_two_changes_written_at_once_are_not_ordered_by_chance(home, last):
    run_night(home, [page("p", f"{MOVED}\nKiln / glaze is now {last}")])
    assert [fact.status for fact in facts_of(home)] == ["disputed"]


class Recalling(ScriptedReader):
    """Each line replaces the answer of the line above."""

    def extract(self, passages):
        for reading in super().extract(passages):
            olds = [None, *(draft.says.value for draft in reading.drafts)]
            pairs = zip(reading.drafts, olds, strict=False)
            yield Reading(tuple(replace(draft, says=replace(draft.says, replaces=old)) for draft, old in pairs))


@pytest.mark.parametrize("last", ["satin", "ash"])
def test_of_two_changes_written_at_once_the_one_that_names_the_other_holds(home, last):
    run_night(home, [record("m", f"{MOVED}\nKiln / glaze is now {last}")], reader=Recalling())
    assert standing(home) == ([last], [])
