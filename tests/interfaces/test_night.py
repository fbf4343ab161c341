"""One home, taken through a night and then asked about it."""

import json
import subprocess
import sys

import pytest

from tests.interfaces.calling import call, write_records

HEAVY = ("dagster", "pydantic_ai", "numpy")


def page(name, at, days):
    text = f"Backups are kept for {days} days."
    return {"source": "docs", "id": name, "kind": "page", "title": "Backups", "at": at, "text": text}


@pytest.fixture(scope="module")
def night(tmp_path_factory):
    home = tmp_path_factory.mktemp("night")
    records = write_records(
        home / "records.jsonl",
        page("policy", "2026-05-01T09:00:00Z", 30),
        page("guide", "2026-05-03T09:00:00Z", 45),
        {"id": "m1", "text": "Could we open on 9 June, perhaps?"},
        {"id": "m2", "text": "Wrong channel"},
        {"id": "m2", "at": "2026-05-04T11:00:00Z", "deleted": True},
    )
    assert [call(home, "init").status, call(home, "import", records).status] == [0, 0]
    dry = call(home, "run", "--dry-run")
    return home, dry, call(home, "run", "--night", "2026-05-05")


@pytest.fixture
def folder(night):
    return night[0]


def test_run_says_what_moved_and_nothing_else(night):
    _, dry, ran = night
    assert (ran.status, ran.err) == (0, "")
    assert f"Read {dry.out.split()[0]} passages" in ran.out
    assert all(words in ran.out for words in ("Night of 2026-05-05", "Conflicts: 1 opened", "C1", "commit"))


def test_facts_conflicts_and_search_print_the_promised_json(folder):
    (fact,) = call(folder, "facts", "--json").json
    assert fact["status"] == "disputed"
    assert (folder / "wiki" / fact["page"]).is_file()
    (conflict,) = call(folder, "conflicts", "--json").json
    assert [side["citations"][0]["id"] for side in conflict["sides"]] == ["policy", "guide"]
    (result,) = call(folder, "search", "how long are backups kept", "--limit", 1, "--json").json
    assert (result["kind"], result["id"]) == ("fact", fact["id"])


def test_as_of_goes_by_when_things_were_said(folder):
    assert call(folder, "facts", "--as-of", "2026-04-30", "--json").json == []
    assert [fact["value"] for fact in call(folder, "facts", "--as-of", "2026-05-02", "--json").json] == ["30 days"]


@pytest.mark.parametrize("words", ["facts", "conflicts", "search backups", "why F1", "why C1", "why docs:guide"])
def test_people_are_shown_the_answer(folder, words):
    called = call(folder, *words.split())
    assert called.status == 0
    assert "45 days" in called.out


def test_why_gives_the_reason_that_a_record_was_left_out(folder):
    assert "Left out" in call(folder, "why", "m1").out
    assert call(folder, "why", "F999").status == 2


def test_records_are_the_live_ones_and_import_again(folder, tmp_path):
    called = call(folder, "records", "--json")
    assert [record["id"] for record in called.json] == ["policy", "guide", "m1"]
    (tmp_path / "again.json").write_text(called.out)
    assert "Nothing new" in call(folder, "import", tmp_path / "again.json").out


def test_status_counts_what_there_is(folder):
    out = call(folder, "status").out
    assert all(words in out for words in ("2026-05-05", "docs: 2 records", "1 disputed", "Waiting: nothing"))


def test_verify_notices_a_missing_page_and_rebuild_restores_it_with_the_same_ids(folder):
    before = call(folder, "facts", "--json").json
    (folder / "wiki" / before[0]["page"]).unlink()
    faulty = call(folder, "verify")
    assert (faulty.status, before[0]["page"] in faulty.out) == (1, True)
    assert call(folder, "rebuild").status == 0
    assert call(folder, "verify").status == 0
    assert call(folder, "facts", "--json").json == before


def loaded_by(folder, commands, modules):
    script = f"""
import json, sys
from interfaces.cli.main import app
for words in {commands!r}:
    assert not app([*words.split(), "--home", {str(folder)!r}], standalone_mode=False), words
print(json.dumps([name for name in {modules!r} if name in sys.modules]))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout.splitlines()[-1])


def test_commands_that_only_read_load_nothing_heavy(folder):
    commands = ["facts", "facts --as-of 2026-05-02", "conflicts", "records", "why C1", "status", "verify"]
    assert loaded_by(folder, commands, HEAVY) == []
    assert loaded_by(folder, ["search backups"], HEAVY) == ["numpy"]


def test_a_quiet_night_loads_no_model_makes_no_commit_and_logs_nothing(folder):
    def head():
        return subprocess.check_output(["git", "-C", folder / "wiki", "rev-parse", "HEAD"])

    before = head()
    assert loaded_by(folder, ["run --night 2026-05-05"], ("onnxruntime", "pydantic_ai")) == []
    assert head() == before
