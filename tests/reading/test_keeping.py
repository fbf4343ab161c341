from dataclasses import replace
from datetime import date

import pytest
import sqlalchemy as sa

from nightwiki.ledger import schema
from nightwiki.ledger.claims import load_claims
from nightwiki.model.topic import Neighbourhood
from nightwiki.reading import embedding
from nightwiki.reading.keeping import KeepingReader
from nightwiki.reading.local import matching
from nightwiki.reading.local.frames import Frame
from nightwiki.reading.local.profiles import meaning_texts
from nightwiki.reading.local.reader import LocalReader
from nightwiki.updating.update import start_rebuild
from tests.scripted import deletion, record, run_night

SAID = [
    "The harbour crane budget is $9,000.",
    "Our budget for the harbour crane is $9,000.",
    "The harbour crane budget is now $9,500.",
    "The ferry ramp budget is $4,000.",
    "The budget for the ferry ramp is now $4,200.",
]
RECORDS = [record(f"m{n}", text, 30 * n) for n, text in enumerate(SAID)]


def new_process(home, name="local"):
    return KeepingReader(name, embedding.Embedder(), (), home.ledger)


def everyone_beside_everyone(home):
    with home.ledger.read() as connection:
        claims = load_claims(connection, connection.scalars(sa.select(schema.claims.c.id)).all()).values()
    claims = sorted(claims, key=lambda claim: claim.since)
    return [Neighbourhood(claim, tuple((other, 0.5) for other in claims if other != claim)) for claim in claims]


def kept(home):
    with home.ledger.read() as connection:
        return connection.scalars(sa.select(schema.verdicts.c.records)).all()


def spy(monkeypatch, module, name):
    calls, real = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *given: calls.append(given[-1]) or real(*given))
    return calls


@pytest.fixture
def neighbourhoods(home):
    run_night(home, RECORDS, date(2026, 3, 20), new_process(home))
    found = everyone_beside_everyone(home)
    assert len(found) == len(SAID)
    list(new_process(home).group(found))
    return found


def test_old_neighbours_are_not_compared_again(home, neighbourhoods, monkeypatch):
    afresh = list(LocalReader("local", embedding.embedder(), ()).group(neighbourhoods))
    compared, embedded = spy(monkeypatch, matching, "features"), spy(monkeypatch, embedding, "_run")
    assert list(new_process(home).group(neighbourhoods)) == afresh
    assert any(afresh)
    assert (compared, embedded) == ([], [])


def test_a_topic_that_gains_a_claim_compares_only_that_one(home, neighbourhoods, monkeypatch):
    topic = [each.claim for each in neighbourhoods]
    afresh = list(LocalReader("local", embedding.embedder(), ()).judge([topic]))
    list(new_process(home).judge([topic[:-1]]))
    compared = spy(monkeypatch, matching.Matcher, "odds")
    assert list(new_process(home).judge([topic])) == afresh
    assert {claim.id for claim in compared} == {topic[-1].id}


def test_another_reader_compares_again_by_the_kept_meanings(home, neighbourhoods, monkeypatch):
    afresh = list(LocalReader("local", embedding.embedder(), ()).group(neighbourhoods))
    compared, embedded = spy(monkeypatch, matching, "features"), spy(monkeypatch, embedding, "_run")
    assert list(new_process(home, "newer").group(neighbourhoods)) == afresh
    assert compared
    assert embedded
    assert {text for each in neighbourhoods for text in meaning_texts(Frame.of(each.claim.says))}.isdisjoint(embedded)


def test_a_neighbour_that_changed_under_the_same_id_is_compared_again(home, neighbourhoods):
    first = neighbourhoods[0]
    other = first.neighbours[0][0]
    moved = replace(other, says=replace(other.says, traits={**other.says.traits, "heading": "Quay wall survey"}))
    changed = [Neighbourhood(first.claim, ((moved, 0.5), *first.neighbours[1:]))]
    afresh = LocalReader("local", embedding.embedder(), ())
    assert list(new_process(home).group(changed)) == list(afresh.group(changed)) != list(afresh.group([first]))


def test_workings_go_with_their_claim(home, neighbourhoods):
    assert any(RECORDS[0].key in each for each in kept(home))
    run_night(home, [deletion(RECORDS[0], 200)], date(2026, 3, 21), new_process(home))
    assert {RECORDS[0].key in each for each in kept(home)} == {False}
    start_rebuild(home)
    assert kept(home) == []
