"""The demo's story, as the real reader finds it, and the care that the command takes of what is not its own."""

import json
import os
import shlex
import shutil
from collections import defaultdict

import pytest

from interfaces.demo.home import fresh_home, without_secrets
from interfaces.demo.week import NIGHTS
from nightwiki import Memory
from nightwiki.home import Home
from nightwiki.ledger.facts import changes_after
from tests.interfaces.calling import call, write_records

MON, TUE, WED, THU, FRI = NIGHTS
RECORDS = [json.loads(line) for file in NIGHTS.values() for line in file.read_bytes().splitlines()]


class Week:
    def __init__(self, folder, out):
        self.folder, self.out, self.home = folder, out, folder / "nightwiki-demo"
        self.facts, self.conflicts = (
            call(self.home, "facts", "--json").json,
            call(self.home, "conflicts", "--json").json,
        )
        with Home.open(self.home).ledger.read() as connection:
            self.changes = list(changes_after(connection, 0))

    def fact(self, words):
        found = [fact for fact in self.facts if any(words in each["quote"] for each in fact["citations"])]
        assert len(found) == 1, f"{len(found)} facts quote {words!r}"
        return found[0]

    def moves(self, fact):
        return {(change.night, change.kind) for change in self.changes if change.fact.id == fact}

    def conflict(self, fact):
        found = [conflict for conflict in self.conflicts if conflict["fact"] == fact["id"]]
        assert found, f"no conflict is open on {fact['statement']!r}"
        return found[0]

    def last_digest(self):
        """Its top, by heading."""
        sections, heading = defaultdict(str), ""
        for line in self.out.partition("\nAlso\n")[0].splitlines():
            if line.startswith(" "):
                sections[heading] += line
            else:
                heading = line
        return sections


@pytest.fixture(scope="module")
def week(tmp_path_factory):
    folder = tmp_path_factory.mktemp("newcomer")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setenv("NIGHTWIKI_HOME", str(folder / "own"))
        patch.setenv("NIGHTWIKI_DATABASE_URL", f"sqlite:///{folder / 'own.db'}")
        called = call(None, "demo")
    assert (called.status, called.err) == (0, "")
    return Week(folder, called.out)


def sources(side):
    return {citation["source"] for citation in side["citations"]}


def test_five_nights_of_six_sources_end_in_a_wiki_that_verifies(week):
    stored = call(week.home, "records", "--json").json
    assert {record["source"] for record in stored} == {"slack", "github", "notion", "jira", "drive", "figma"}
    assert {r["id"] for r in stored} == {r["id"] for r in RECORDS} - {r["id"] for r in RECORDS if r.get("deleted")}
    assert sorted(path.stem for path in (week.home / "wiki/digests").glob("2*.md")) == list(map(str, NIGHTS))
    assert call(week.home, "verify").status == 0


def test_the_home_and_database_in_the_environment_are_not_used(week):
    assert [path.name for path in week.folder.iterdir()] == ["nightwiki-demo"]


def test_the_commands_that_it_suggests_work(week, monkeypatch):
    monkeypatch.chdir(week.folder)
    lines = week.out.partition("Try next:")[2].splitlines()
    *commands, serve, mcp = [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("  ")]
    assert (serve, mcp) == (["serve", "--home", "nightwiki-demo"], ["mcp", "--home", str(week.home)])
    assert len(commands) == 3
    for words in commands:
        called = call(None, *words)
        assert (called.status, "example.com" in called.out) == (0, True)


def test_the_launch_moves_and_the_spec_is_stale_until_it_is_fixed(week):
    launch = week.fact("27 October 2026")
    assert (launch["value"], launch["status"], sources(launch)) == ("2026-10-27", "current", {"slack", "notion"})
    assert week.moves(launch["id"]) >= {(MON, "added"), (TUE, "changed"), (TUE, "opened"), (FRI, "closed")}
    assert {c.conflict.kind for c in week.changes if c.conflict and c.fact.id == launch["id"]} == {"stale"}
    assert "Resolved" not in week.last_digest()
    assert "27 Oct" in week.out.partition("\nAlso\n")[2].partition("Resolved")[2]


def test_a_short_reply_accepts_a_proposal(week):
    timeout = week.fact("25 minutes")
    assert (timeout["value"], week.moves(timeout["id"])) == ("25 minutes", {(WED, "added")})


def test_a_deleted_message_takes_its_fact_with_it(week):
    (price,) = {change.fact.id for change in week.changes if "€7 per month" in change.fact.statement}
    assert week.moves(price) == {(TUE, "added"), (THU, "withdrawn")}
    assert price not in {fact["id"] for fact in week.facts}


def test_an_owner_changes(week):
    owner = week.fact("taking over")
    (change,) = [change for change in week.changes if change.fact.id == owner["id"] and change.kind == "changed"]
    assert (change.night, change.before.value, owner["value"]) == (FRI, "Renzo Aldana", "Kwabena Asante")
    assert "Kwabena Asante" in week.last_digest()["Decided or changed"]


def test_two_sources_dispute_a_number(week):
    conflict = week.conflict(week.fact("20 recurring schedules"))
    assert (conflict["kind"], conflict["opened"]) == ("disputed", str(FRI))
    assert {(side["value"].split()[0], *sources(side)) for side in conflict["sides"]} == {
        ("15", "drive"),
        ("20", "jira"),
    }
    assert conflict["id"] in week.last_digest()["Needs a decision"]


def test_a_page_goes_stale_on_the_last_night(week):
    conflict = week.conflict(week.fact("12 hours"))
    assert (conflict["kind"], conflict["opened"]) == ("stale", str(FRI))
    assert [(side["value"], side["outdated"], sources(side)) for side in conflict["sides"]] == [
        ("12 hours", False, {"slack"}),
        ("72 hours", True, {"notion"}),
    ]
    assert conflict["id"] in week.last_digest()["Out of date"]


def test_work_is_blocked(week):
    blockers = [change for change in week.changes if change.fact.work and change.fact.work.kind == "blocker"]
    assert {(change.night, "Ledgerline" in change.fact.statement) for change in blockers} == {(FRI, True)}
    assert "Ledgerline" in week.last_digest()["Blocked or overdue"]


@pytest.mark.parametrize(("words", "value"), [("29 September 2026", "2026-09-29"), ("800 invoices", "800 invoices")])
def test_a_look_alike_neither_changes_a_fact_nor_conflicts_with_it(week, words, value):
    fact = week.fact(words)
    assert (fact["value"], week.moves(fact["id"])) == (value, {(MON, "added")})


def test_no_conflict_is_opened_but_those_of_the_story(week):
    opened = [change.conflict for change in week.changes if change.kind == "opened"]
    story = ("27 October", "20 recurring schedules", "12 hours")
    quotes = {each.question: " ".join(c.quote for side in each.sides for c in side.citations) for each in opened}
    assert opened
    assert [question for question, quoted in quotes.items() if not any(words in quoted for words in story)] == []


def test_a_second_run_starts_again_and_keeps_other_files(week, tmp_path, monkeypatch):
    again = shutil.copytree(week.home, tmp_path / "again")
    (again / "notes.txt").write_text("mine")
    monkeypatch.setattr("interfaces.demo.week.NIGHTS", {MON: NIGHTS[MON]})  # one night shows it, in a fifth of the time
    called = call(again, "demo")
    assert (called.status, called.out.splitlines()[1]) == (0, week.out.splitlines()[1])
    assert [path.stem for path in (again / "wiki/digests").glob("2*.md")] == [str(MON)]
    assert (again / "notes.txt").read_text() == "mine"


def test_a_home_that_it_did_not_make_is_left_alone(home):
    before = {path: path.read_bytes() for path in home.path.iterdir()}
    for path in (home.path, home.path / "nightwiki.toml"):
        called = call(path, "demo")
        assert (called.status, "did not make it" in called.err) == (2, True)
    assert {path: path.read_bytes() for path in home.path.iterdir()} == before


@pytest.mark.parametrize("own", ["nightwiki.toml", ".env", "records", "memory"])
def test_a_demo_home_that_someone_has_made_their_own_is_left_alone(tmp_path, own):
    path = fresh_home(tmp_path / "demo").path
    (path / "wiki").mkdir()
    if own == "records":
        assert call(path, "import", write_records(tmp_path / "own.jsonl", {"id": "1", "text": "ours"})).status == 0
    elif own == "memory":
        Memory(path, user="ada").remember("Answer briefly", kind="rule")
    else:
        (path / own).write_text("# ours\n")
    called = call(path, "demo")
    assert (called.status, "of your own" in called.err, (path / "wiki").is_dir()) == (2, True, True)


def test_tokens_are_hidden_while_it_runs(tmp_path, monkeypatch):
    names = {"SLACK_BOT_TOKEN", "OPENAI_API_KEY", "GOOGLE_APPLICATION_CREDENTIALS", "NIGHTWIKI_DATABASE_URL"}
    for name in names:
        monkeypatch.setenv(name, "invented")
    with without_secrets():
        assert names.isdisjoint(fresh_home(tmp_path).secrets)
    assert names <= os.environ.keys()
