import pytest
from hypothesis import given
from hypothesis import strategies as st

from nightwiki.model.claim import MAX_QUOTE
from nightwiki.queries.filters import Filters
from nightwiki.queries.meanings import Meanings
from nightwiki.queries.search import search
from nightwiki.queries.snippets import snippets
from tests.scripted import deletion, facts_of, page, record, run_night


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


def test_a_reply_is_found_by_its_question(home):
    run_night(
        home,
        [
            record("q", "Where do we keep the spare thermocouples?", 40),
            record("a", "They sit in the blue drawer under the bench.", 41, parent="q"),
            record("z", "Lunch is ready for everybody in the yard.", 42),
        ],
    )
    assert [result.citations[0].id for result in search(home, "spare thermocouples")] == ["a", "q"]


def test_a_passage_with_the_type_of_answer_that_is_asked_for_comes_first(home):
    lines = {"when": "on 4 May", "who": "with Marta Ruiz", "how many": "for twelve guests"}
    run_night(home, [page(asked, f"We plan the raku evening {words}", title="Notes") for asked, words in lines.items()])
    assert search(home, "When is the raku evening?")[0].citations[0].id == "when"
    assert search(home, "How many come to the raku evening?")[0].citations[0].id == "how many"


def test_passages_alone_are_found_by_meaning_too(home):
    run_night(home, [record("c", "Car / color is red", 30)])
    assert [r.text for r in search(home, "automobile colour", filters=Filters(type="message"))] == [
        "Car / color is red"
    ]


@given(st.lists(st.sampled_from(["word ", "x" * 170, ". ", "?", "\n", "|", "---", " " * 90]), max_size=40).map("".join))
def test_snippets_are_short_verbatim_and_leave_out_no_prose(text):
    pieces = list(snippets(text))
    assert all(piece and piece in text and len(piece) <= MAX_QUOTE for piece in pieces)
    if "|" not in text:
        assert sum(piece.count("w") for piece in pieces) >= text.count("w")


def test_the_nearest_claim_is_among_those_that_signs_choose(home, monkeypatch):
    monkeypatch.setattr("nightwiki.queries.meanings.SHORTLIST", 1)
    run_night(home, [record(f"m{n}", f"Shelf {n} / height is {n}", 30) for n in range(30)])
    run_night(home, [record("c", "Car / color is red", 31)])
    with home.ledger.read() as connection:
        ((_, fact, _),) = Meanings(connection, "automobile colour", None).nearest(1, [])
    assert [each.subject for each in facts_of(home) if each.id == fact] == ["Car"]


@pytest.mark.both_databases
def test_two_common_words_together_are_found_beside_a_rare_one(home, monkeypatch):
    monkeypatch.setattr("nightwiki.ledger.fulltext.MANY_ENTRIES", 1)
    texts = ["slip", "bisque", "slip bisque", "celadon", "bisque again"]
    run_night(home, [page(text, text, title="Notes") for text in texts])
    assert {quote for _, quote in found(home, "celadon slip bisque")} == {"celadon", "slip bisque"}
    assert {quote for _, quote in found(home, "slip gauntlets")} == {"Wear gauntlets near the door."}
