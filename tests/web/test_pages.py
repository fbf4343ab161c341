"""What the pages show."""

import re
from datetime import UTC, date, datetime, timedelta

import pytest

from assets.delivering import deliver
from interfaces.web.serving import listen
from interfaces.web.views import conflicts, digests
from nightwiki.ledger.sources import SourceState, save_source
from tests.rulings.kiln import RECORDS, id_of
from tests.scripted import page, record
from tests.web.visiting import NIGHT, Client, night, running


@pytest.mark.both_databases
def test_today_has_what_needs_a_decision_and_what_changed(client):
    today = client.open("/")
    assert today.texts(".conflict .badge") == ["Disputed", "Out of date"]
    assert today.texts(".conflict .value") == ["900", "950", "17 Apr 2026", "3 Apr 2026"]
    assert "fuel: gas" in today.texts(".news .statement")
    assert client.open("/conflicts?kind=stale").texts(".conflict h2") == ["launch"]


@pytest.mark.parametrize("wikilinks", ["false", "true"])
def test_every_link_leads_somewhere(make_home, serve, wikilinks):
    home = night(make_home(f"[wiki]\nwikilinks = {wikilinks}"), [*RECORDS, record("m9", "Kiln / owner is Ada Byrne")])
    deliver(home, NIGHT)
    client = serve(home)
    seen, waiting = {}, [client.base_url.join("/")]
    while waiting:
        address = waiting.pop()
        if (plain := address.copy_with(fragment=None)) not in seen:
            shown = seen[plain] = client.open(plain)
            assert shown.status == 200, address
            assert len(shown.soup.select("h1")) == 1, address
            assert not re.search(r"<!--|\[\[|\[\^|checksum", shown.text), address
            links = (address.join(link["href"]) for link in shown.soup.select("a"))
            waiting += [link for link in links if link.host == address.host]
        assert not address.fragment or seen[plain].soup.find(id=address.fragment), address
    reached = {address.path.lstrip("/") for address in seen}
    assert {file.relative_to(home.wiki).as_posix() for file in home.wiki.rglob("*.md")} <= reached


def test_a_digests_links_lead_here(make_home):
    listener = listen("127.0.0.1", 0)
    address = f"http://127.0.0.1:{listener.getsockname()[1]}"
    home = night(
        make_home(f'[wiki]\nurl = "{address}/"'), [r.model_copy(update={"title": "Four à chaux"}) for r in RECORDS]
    )
    deliver(home, NIGHT)
    links = re.findall(r"\[wiki\]\((.+?)\)", (home.wiki / "digests/2026-03-20.md").read_text())
    with running(home, listener=listener), Client(address) as client:
        assert {client.open(link).texts("h1")[0] for link in links} == {"Kiln"}
        assert client.open("/digests/2026-03-20.md").follow("C").texts(".conflict")
        assert client.open("/conflicts.md").soup.select("#C1, #c1--heat, #c1--launch")[1]


@pytest.mark.both_databases
def test_a_statement_opens_its_quote_in_context_and_its_timeline(home, serve):
    talk = [
        record("far", "good morning", 20),
        record("before", "any news from the mason?", 29),
        record("moved", "I heard back.\nKiln / launch is now 17 April 2026", 30),
        record("after", "thanks, telling the others", 31),
        record("elsewhere", "lunch?", 30.5, container="#food"),
    ]
    client = serve(night(home, [record("old", "Kiln / launch is 3 April 2026"), *talk]))
    fact = client.open("/knowledge/projects/kiln.md").follow("launch: 17 Apr 2026")
    assert fact.texts(".context mark") == ["Kiln / launch is now 17 April 2026"]
    assert fact.texts(".context .words") == [" ".join(each.text.split()) for each in talk[1:4]]
    assert fact.texts(".timeline .value") == ["17 Apr 2026", "3 Apr 2026"]
    assert fact.texts(".timeline .holds .value") == ["17 Apr 2026"]


def test_a_reply_is_shown_under_its_threads_first_message(home, serve):
    replies = [record(f"r{n}", f"reply {n}", n, parent="root") for n in range(1, 10)]
    replies[4] = record("r5", "Kiln / fuel is gas", 5, parent="root")
    client = serve(night(home, [record("root", "What shall we burn?"), *replies]))
    shown = client.open(f"/facts/{id_of(home, 'fuel')}").texts(".words")
    assert shown == ["What shall we burn?", "reply 3", "reply 4", "Kiln / fuel is gas", "reply 6", "reply 7"]


def test_a_quote_that_was_edited_out_is_shown_in_its_own_version(home, serve):
    filler = "\n\n".join(f"Paragraph {n} of filler." for n in range(400))
    versions = [page("spec", f"# Firing\n\n{filler}\n\nKiln / heat is {heat}", h) for h, heat in enumerate((900, 950))]
    client = serve(night(home, versions))
    fact = client.open(f"/facts/{id_of(home, 'heat')}")
    assert fact.texts(".words .heading") == ["Firing"]
    assert "Paragraph 399" in fact.text
    assert "Paragraph 1 " not in fact.text
    earlier = client.open(fact.soup.select(".timeline li a")[-1]["href"])
    assert earlier.texts("mark") == ["Kiln / heat is 900"]
    assert "an earlier version" in earlier.text


def test_a_digest_has_the_diff_of_its_own_night(kiln, client, monkeypatch):
    deliver(kiln, NIGHT)
    night(kiln, [record("m7", "Kiln / fuel is now wood", 500)], date(2026, 3, 23))
    deliver(kiln, date(2026, 3, 23))
    assert client.open("/digests/").texts(".rows .meta") == ["23 Mar 2026", "20 Mar 2026"]
    later = client.open("/digests/2026-03-23.md")
    assert (later.texts("del"), later.texts("ins")) == (["fuel: gas"], ["fuel: wood"])
    assert "wood" not in later.follow("Earlier").text

    whole = client.open("/changes").texts(".diff")
    monkeypatch.setattr(digests, "CHANGES_PER_PAGE", 4)
    first = client.open("/changes")
    assert first.texts(".diff") + first.follow("Earlier changes").texts(".diff") == whole


def test_the_inbox_is_paged(client, monkeypatch):
    monkeypatch.setattr(conflicts, "PER_PAGE", 1)
    first = client.open("/conflicts")
    assert (first.texts(".conflict h2"), first.follow("Next").texts(".conflict h2")) == (["heat"], ["launch"])


def test_search_filters_and_marks_what_was_replaced(kiln, client):
    found = client.open("/search", params={"q": "kiln launch"})
    assert found.follow("launch: 17 Apr 2026").texts("h1") == ["launch: 17 Apr 2026"]
    pages = client.open("/search", params={"q": "kiln launch", "type": "page", "source": "", "since": ""})
    assert pages.texts("h2") == ["In the sources"]
    old = next(row for row in pages.texts(".rows li") if "launch is 3 April 2026" in row)
    assert old.endswith("now says: launch: 17 Apr 2026")
    assert client.open("/search", params={"q": id_of(kiln, "fuel").lower()}).texts("h1") == ["fuel: gas"]
    wrong = client.open("/search", params={"q": "kiln", "since": "soon"})
    assert (wrong.status, wrong.soup.select_one("[name=q]")["value"]) == (400, "kiln")
    assert "“soon” is not a day" in wrong.text


def test_source_health(make_home, serve):
    home, now = (
        make_home('[slack]\nchannels = ["#a"]\n[figma]\nfiles = ["abc"]\n[notion]\n[github]\nrepos = ["a/b"]'),
        datetime.now(UTC),
    )
    with home.ledger.write() as connection:
        save_source(connection, SourceState(name="slack", attempted=now, succeeded=now))
        save_source(connection, SourceState(name="notion", attempted=now, succeeded=now - timedelta(days=3)))
        save_source(connection, SourceState(name="figma", attempted=now, error="its token has expired"))
    today = serve(home).open("/")
    assert "Not read last night: GitHub, Notion, Figma." in today.text
    sources = today.follow("See why")
    assert sources.texts(".badge") == ["Up to date", "Never read", "Behind", "Failed"]
    assert "its token has expired" in sources.text


def test_a_new_home_and_wrong_addresses_are_explained(home, serve):
    client = serve(home)
    assert "No night has run yet" in client.open("/").text
    answers = {
        200: ["/conflicts", "/conflicts?page=9", "/digests/", "/changes", "/rulings", "/memory", "/search?q=%00%22*"],
        400: ["/conflicts?page=-1", "/conflicts?kind=odd", f"/changes?until={'9' * 30}", "/memory?show=all"],
        404: ["/index.md", "/facts/F1", "/facts/%00", "/record", "/memory/x", "/digests/0000-99-99.md", "/nothing"],
    }
    for status, paths in answers.items():
        for path in paths:
            shown = client.open(path)
            assert (shown.status, len(shown.texts("h1"))) == (status, 1), path
