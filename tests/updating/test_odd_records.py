"""Records of odd shapes, and records that move."""

from dataclasses import replace

import pytest

from nightwiki.ledger.erasing import erase_records
from nightwiki.ledger.records import store_records
from nightwiki.model.claim import Assertion, Draft, Quote, Reading
from nightwiki.model.value import Value
from tests.scripted import ScriptedReader, deletion, facts_of, record, run_night


class Accepting(ScriptedReader):
    """A line is a proposal, which counts once a reply says "agreed"."""

    def extract(self, passages):
        for passage, reading in zip(passages, super().extract(passages), strict=True):
            yes = tuple(Quote(index, "agreed") for index, part in enumerate(passage.parts) if part.text == "agreed")
            yield Reading(tuple(replace(draft, support=yes) for draft in reading.drafts if yes))


def cited(home):
    return [sorted(citation.id for citation in fact.citations) for fact in facts_of(home)]


@pytest.mark.parametrize("gone", ["diff", "reply"])
def test_a_proposal_two_deep_is_accepted_on_a_later_night(home, gone):
    said = {
        "diff": record("diff", "Kiln / glaze is gloss", 1, source="jira", parent="pull"),
        "reply": record("reply", "agreed", 30, source="jira", parent="diff"),
    }
    for each in (record("pull", "", 0, "ticket"), *said.values()):
        run_night(home, [each], reader=Accepting())
    assert cited(home) == [["diff", "reply"]]
    run_night(home, [record("other", "thanks", 60, source="jira", parent="pull")], reader=Accepting())
    assert cited(home) == [["diff", "reply"]]
    run_night(home, [deletion(said[gone], 90)], reader=Accepting())
    assert cited(home) == []


@pytest.mark.parametrize(("text", "name"), [("担当は田中です", "田中"), ("담당자는 김민수입니다", "김민수")])
def test_a_person_is_found_in_writing_that_does_not_set_names_apart(home, text, name):
    class Naming(ScriptedReader):
        def extract(self, passages):
            says = Assertion("Kiln", "owner", name, Value("person", name, name), "Kiln owner")
            return (Reading((Draft(Quote(0, text), says),)) for _ in passages)

    run_night(home, [record("m", text)], reader=Naming())
    assert [fact.value for fact in facts_of(home)] == [name]


def test_a_record_that_was_private_only_between_two_updates_keeps_its_fact(home):
    said = record("m", "Kiln / glaze is gloss")
    run_night(home, [said])
    with home.ledger.write() as connection:
        erase_records(connection, [said.key], "private")
        store_records(connection, [said], shelves={said.key: "shelf"})
    run_night(home)
    assert [(fact.id, fact.value) for fact in facts_of(home)] == [("F1", "gloss")]


def test_a_message_whose_only_reply_moves_away_is_read_again(home):
    said = [record("m", "Kiln / glaze is gloss"), record("r", "agreed", 30, parent="m")]
    run_night(home, said, reader=Accepting())
    assert cited(home) == [["m", "r"]]
    run_night(home, [record("r", "agreed", 60, parent="elsewhere")], reader=Accepting())
    assert cited(home) == []
