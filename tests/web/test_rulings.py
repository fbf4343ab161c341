"""Ruling from a page."""

import pytest

from assets.delivering import deliver
from interfaces.web import clerk
from interfaces.web.orders import FOLDER
from nightwiki.ledger.corrections import all_corrections
from nightwiki.ledger.erasing import erase_records
from nightwiki.rulings.erasure import plan_record
from nightwiki.rulings.forgetting import forget
from tests.rulings.kiln import conflict_on, id_of, state
from tests.scripted import ScriptedReader, record
from tests.web.visiting import NIGHT, Client, night, running, until
from wiki_repo.publishing import publish_wiki
from wiki_repo.purging import scrub_digests

KILN = "/knowledge/projects/kiln.md"


def corrections(home):
    with home.ledger.read() as connection:
        return all_corrections(connection)


@pytest.mark.both_databases
def test_one_click_rules_and_shows_at_once_and_another_undoes(kiln, client):
    ruled = client.open("/conflicts").press("This is right: 900")
    assert state(kiln, "heat") == (["900"], [])
    assert "R1 is recorded" in ruled.text
    assert ruled.texts(".conflict h2") == ["launch"]
    assert any(line.endswith("heat: 900") for line in client.open(KILN).texts(".statement"))
    assert "Disputed" not in client.open(KILN).text
    assert [(each.author, each.place) for each in corrections(kiln)] == [("Noor Aziz", "web view")]

    undone = ruled.press("Undo R1")
    assert "R1 is undone" in undone.text
    assert state(kiln, "heat") == (["900 or 950"], ["disputed"])
    assert "Disputed" in client.open(KILN).text
    assert "undone by Noor Aziz" in client.open("/rulings").text


def test_another_answer_and_not_a_conflict(kiln, client):
    heat, launch = (conflict_on(kiln, question).id for question in ("heat", "launch"))
    ruled = client.open(f"/conflicts/{heat}").press("Save", words="1000")
    assert state(kiln, "heat") == (["1000"], ["stale"])
    assert "is open until this is edited: Kiln spec." in ruled.text
    closed = client.open(f"/conflicts/{launch}").press(f"Not a conflict: {launch}")
    assert f"{launch} is closed" in closed.text
    assert state(kiln, "launch") == (["2026-04-17"], [])


def test_edit_delete_and_undo(kiln, client):
    fact = client.open(f"/facts/{id_of(kiln, 'fuel')}").press("Save the answer", words="wood")
    assert fact.texts("h1") == ["fuel: wood"]
    fact = fact.press("Save the statement", words="fuel: coal")
    assert fact.texts(".timeline .value") == ["coal", "wood", "gas"]
    fact = fact.press("Delete")
    assert (fact.texts("h1 s"), state(kiln, "fuel")) == (["fuel: coal"], ([], []))
    assert "coal" not in client.open(KILN).text
    client.open(f"/facts/{fact.response.url.path.rpartition('/')[2]}").press("Undo R3")
    assert state(kiln, "fuel") == (["coal"], [])

    work = client.open(f"/facts/{id_of(kiln, 'the permit', work=True)}").press("Mark as done")
    assert work.texts(".badge")[0] == "Done"
    assert "is muted" in work.press("Keep it out of the digest").text


def test_a_refused_answer_keeps_its_words(kiln, client):
    refused = client.open(f"/facts/{id_of(kiln, 'launch')}").press("Save the answer", words="when it <b>dries")
    assert "That takes a date" in refused.text
    assert refused.soup.select_one("details[open] #new-answer")["value"] == "when it <b>dries"
    assert corrections(kiln) == []
    assert "was not made" not in refused.press("Save the answer", words="1 May 2026").text


def test_a_form_that_is_sent_twice_rules_once(kiln, client):
    form = client.open("/conflicts").form("This is right: 900")
    assert all("R1 is recorded" in client.submit(*form).text for _ in range(2))
    assert len(corrections(kiln)) == 1


def test_what_has_moved_on_is_not_ruled_on(kiln, client):
    inbox, fact = client.open("/conflicts"), client.open(f"/facts/{id_of(kiln, 'fuel')}")
    night(kiln, [record("m7", "Kiln / fuel is now wood", 500), record("m8", "Kiln / heat is 700", 501)])
    for stale, button in ((fact, "Delete"), (inbox, "This is right: 900")):
        refused = stale.press(button)
        assert "changed after you saw it" in refused.text
        assert "was not made" not in refused.press("Dismiss").text
    assert corrections(kiln) == []


@pytest.mark.both_databases
def test_a_ruling_waits_for_a_running_night(kiln, client, patience):
    patience(0.1)
    with kiln.ledger.lease():
        waiting = client.open("/conflicts").press("This is right: 900")
        assert "is saved, and waiting. An update of the wiki is running." in waiting.text
        assert client.open(KILN).status == 200
        mistake = client.open(f"/facts/{id_of(kiln, 'fuel')}").press("Delete")
        client.submit("/rulings/discard", mistake.form("Take it back", order=mistake.response.url.params["ruled"])[1])
        assert corrections(kiln) == []
    until(lambda: not any((kiln.path / FOLDER).iterdir()))
    assert "R1 is recorded" in waiting.follow("Look again").text
    assert (state(kiln, "heat"), state(kiln, "fuel")) == ((["900"], []), (["gas"], []))


def test_a_ruling_during_publishing_is_awaited(kiln, client, patience, monkeypatch):
    def slowly(home, day):
        until(lambda: corrections(home)[0].undone or any((home.path / FOLDER).glob("*.json")))
        return publish_wiki(home, day)

    monkeypatch.setattr(clerk, "publish_wiki", slowly)
    ruled = client.open("/conflicts").press("This is right: 900")
    patience(0)
    assert "R1 is undone" in ruled.press("Undo R1").text


def test_a_waiting_ruling_outlasts_the_server(kiln, patience):
    patience(0.1)
    with kiln.ledger.lease(), running(kiln) as address, Client(address) as client:
        client.open("/conflicts").press("This is right: 900")
    assert corrections(kiln) == []
    with running(kiln):
        until(lambda: corrections(kiln))
    assert "Disputed" not in (kiln.wiki / KILN[1:]).read_text()


def test_a_ruling_stands_when_the_wiki_cannot_be_written(kiln, client):
    (kiln.wiki / ".git/MERGE_HEAD").touch()
    client.open("/conflicts").press("This is right: 900")
    assert "The wiki is behind the rulings, none of which is lost. A git merge" in client.open(KILN).text
    assert state(kiln, "heat") == (["900"], [])


def test_forgotten_text_is_on_no_page_and_an_open_form_cannot_bring_it_back(kiln, client):
    night(kiln, [record("secret", "Kiln / buyer is Zanzibar", 300)])
    deliver(kiln, NIGHT)
    name = id_of(kiln, "buyer")
    paths = ["/", "/changes", "/digests/2026-03-20.md", f"/facts/{name}", "/record?key=slack||secret", KILN]
    paths += ["/notes/projects/kiln.md", "/search?q=buyer"]
    assert all("Zanzibar" in client.open(path).text for path in paths)
    form = client.open(f"/facts/{name}")
    with kiln.ledger.read() as connection:
        erasure = plan_record(connection, "secret")
    scrub_digests(kiln, erasure)
    forget(kiln, erasure, lambda *_: ScriptedReader())
    publish_wiki(kiln, NIGHT)
    refused = form.press("Save the statement", words="buyer: Zanzibar Ltd")
    assert (refused.status, corrections(kiln)) == (410, [])
    assert not any("Zanzibar" in client.open(path).response.text for path in paths)
    assert not any("Zanzibar" in file.read_text() for file in (kiln.path / FOLDER).iterdir())


def test_a_fact_closes_as_soon_as_its_record_turns_private(kiln, client):
    with kiln.ledger.write() as connection:
        erase_records(connection, ["slack||m3"], "private")
    assert client.open(f"/facts/{id_of(kiln, 'fuel')}").status == 410
