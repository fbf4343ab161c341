import pytest

from nightwiki.queries.filters import Filters
from nightwiki.queries.search import result_json, search
from tests.scripted import conflicts_of, facts_of, page, record, run_night

PASSAGES = Filters(type="passage")


def warnings(home, text, filters=PASSAGES):
    return {result.citations[0].id: result.warning for result in search(home, text, 20, filters)}


@pytest.mark.both_databases
def test_an_old_answer_finds_the_current_fact_and_is_marked(home):
    run_night(home, [page("spec", "Kiln / supplier is Northfield"), record("m", "Kiln / supplier is now Eastgate", 5)])
    (conflict,) = conflicts_of(home)
    fact, passage = map(result_json, search(home, "Northfield"))
    assert (fact["text"], fact["replaced"]) == ("supplier: Eastgate", ["Northfield"])
    assert fact["warning"] == f"Current, but a source still gives an old answer ({conflict.id})"
    assert passage["text"] == "Kiln / supplier is Northfield"
    assert passage["warning"] == f"Outdated ({conflict.id}). {fact['id']} now says: supplier: Eastgate"
    assert passage["cautions"] == [
        {"kind": "replaced", "fact": fact["id"], "statement": fact["text"], "conflict": conflict.id, "certain": True}
    ]


def test_every_repeat_is_told_apart_and_the_outdated_come_last(home):
    old = [record(f"old{n}", "Kiln / supplier is Northfield", n) for n in range(2)]
    # More than a fact cites.
    new = [record(f"new{n}", "Kiln / supplier is now Eastgate", 30 + n) for n in range(8)]
    run_night(home, [*old, *new, record("late", "Kiln / supplier is Northfield", 99)])
    found = warnings(home, "kiln supplier Northfield")
    assert [name[:3] for name, warning in found.items() if not warning] == ["new"] * 8
    assert set(list(found)[8:]) == {"old0", "old1", "late"}


def test_an_answer_that_came_back_is_current(home):
    lines = ["Kiln / supplier is Northfield", "Kiln / supplier is now Eastgate", "Kiln / supplier is now Northfield"]
    run_night(home, [record(f"m{n}", line, n * 30) for n, line in enumerate(lines)])
    assert [name for name, warning in warnings(home, "supplier").items() if warning] == ["m1"]


def test_both_sides_of_a_dispute_are_marked_but_not_the_rest_of_their_page(home):
    run_night(home, [page("a", "Kiln / heat is 900\nKiln / door is steel"), page("b", "Kiln / heat is 950", 1)])
    (conflict,) = conflicts_of(home)
    expected = f"Disputed ({conflict.id}). {conflict.fact}: heat: 900 or 950"
    assert [result.warning for result in search(home, "heat", 1)] == [expected]
    assert {r.text: r.warning for r in search(home, "heat door", 9, PASSAGES)} == {
        "Kiln / heat is 900": expected,
        "Kiln / heat is 950": expected,
        "Kiln / door is steel": "",
    }


def test_an_old_value_that_the_reader_missed_is_marked_as_probable(home):
    texts = {
        "first": "Kiln / firing is 3 April 2026",
        "second": "Kiln / firing is now 17 April 2026",
        "echo": "I told them the firing would be on April 3rd",
        "both": "Firing went from April 3rd to April 17th",
        "other": "The kiln gets cleaned on April 3rd",
    }
    run_night(home, [record(name, text, n * 30) for n, (name, text) in enumerate(texts.items())])
    for filters in (PASSAGES, Filters()):
        found = warnings(home, "kiln firing", filters)
        assert found["echo"].startswith(f"Probably outdated. {facts_of(home)[0].id} now says: firing: 17 Apr")
        assert found["both"] == found["other"] == ""


def test_closed_work_is_marked_and_follows_open_work(home):
    lines = ["Kiln / delivery is blocked", "Kiln / delivery is unblocked", "Glaze / shipment delivery is blocked"]
    run_night(home, [record(f"m{n}", line, 400 + n) for n, line in enumerate(lines)])
    found = search(home, "delivery", filters=Filters(type="work"))
    assert [(each.fact.subject, each.warning[:6]) for each in found] == [("Glaze", ""), ("Kiln", "Closed")]
    assert warnings(home, "kiln delivery")["m0"].startswith("Closed")
