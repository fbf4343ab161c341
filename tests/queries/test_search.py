import pytest

from nightwiki.queries.search import search
from tests.scripted import deletion, page, record, run_night


@pytest.fixture
def home(home):
    spec = page("spec", "Kiln / supplier is Northfield\n## Safety\nWear gauntlets near the door.")
    run_night(home, [spec, record("m", "the kiln supplier sent biscuits"), record("x", "Wheel / speed is slow", 9)])
    return home


def found(home, text):
    return [(result.kind, result.citations[0].quote) for result in search(home, text)]


def test_facts_come_first_and_their_own_passage_is_not_repeated(home):
    assert found(home, "who is the kiln's supplier?")[:2] == [
        ("fact", "Kiln / supplier is Northfield"),
        ("passage", "the kiln supplier sent biscuits"),
    ]


def test_text_that_is_no_fact_is_found_until_it_is_deleted(home):
    assert found(home, "gauntlet") == [("passage", "Wear gauntlets near the door.")]
    run_night(home, [deletion(page("spec", ""), 20)])
    assert found(home, "gauntlet") == []


@pytest.mark.parametrize("text", ['"', "zzz* OR NOT(", "'; DROP TABLE zzz; --", "", "context:zzz"])
def test_what_is_typed_is_never_query_syntax(home, text):
    assert found(home, text) == []


def test_a_running_process_finds_by_meaning_what_came_after_its_last_search(home):
    assert found(home, "automobile colour") == []
    run_night(home, [record("c", "Car / color is red", 30)])
    assert found(home, "automobile colour") == [("fact", "Car / color is red")]


def test_a_rare_word_is_found_beside_one_that_is_everywhere(home, monkeypatch):
    monkeypatch.setattr("nightwiki.ledger.fulltext.FEW_ENTRIES", 1)
    monkeypatch.setattr("nightwiki.ledger.fulltext.MANY_ENTRIES", 1)
    passages = [quote for kind, quote in found(home, "kiln gauntlets") if kind == "passage"]
    assert passages == ["Wear gauntlets near the door."]
