import json
import re
import shutil
import signal
import socket
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

import pytest

from assets import knowledge
from assets.plain_errors import DISK_FULL
from connectors.registry import BUILT_IN, configured_sources, open_source
from connectors.source import SourceError
from connectors.syncing import sync
from interfaces.cli.main import COMMANDS
from nightwiki import __version__
from nightwiki.config.parsing import parse_settings
from nightwiki.errors import NightwikiError
from orchestration.services import services
from tests.assets.notes import install_example, table, write_note
from tests.interfaces.calling import Called, call, write_records

PROGRAM = [sys.executable, "-m", "interfaces.cli"]


def test_version():
    assert call(None, "--version").out == f"nightwiki {__version__}\n"


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_takes_a_home(command):
    assert "--home" in call(None, command.rstrip("_"), "--help").out


def test_init_keeps_secrets_private_and_overwrites_nothing(tmp_path):
    folder = tmp_path / "new" / "home"
    assert call(folder, "init").status == 0
    assert (folder / ".env").stat().st_mode & 0o777 == 0o600
    files = [folder / name for name in ("nightwiki.toml", ".env", "dagster/dagster.yaml")]
    for path in files:
        path.write_text("# mine\n")
    assert "already a home" in call(folder, "init").out
    assert {path.read_text() for path in files} == {"# mine\n"}


def test_every_example_in_a_new_configuration_is_valid(tmp_path):
    call(tmp_path, "init")
    text = (tmp_path / "nightwiki.toml").read_text()
    assert configured_sources(parse_settings(text)) == []
    assert configured_sources(parse_settings(re.sub(r"(?m)^#(?! )", "", text))) == list(BUILT_IN)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("run --night tomorrow", "not a day"),
        ("facts --as-of 9999-12-31", "not a day"),
        ("run --allow-deletions slack", "not among the sources"),
        ("run --dry-run --allow-deletions slack", "changes nothing"),
        ("search x --limit 0", "--limit"),
        ("import absent.zip", "there is no absent.zip"),
        ("import . --timezone Mars", "not a time zone"),
        ("import . --date-order ymd", "--date-order"),
        ("import . --site ftp://example.com", "--site"),
    ],
)
def test_a_wrong_call_exits_with_2_and_names_the_cause(home, words, message):
    called = call(home.path, *words.split())
    assert (called.status, called.out) == (2, "")
    assert message in called.err


def test_a_wrong_home_exits_with_2_and_a_damaged_ledger_with_1(tmp_path):
    def status_and_error():
        called = call(tmp_path, "facts", "--json")
        assert called.out == ""
        return f"{called.status} {called.err}"

    assert re.match("2 .*nightwiki init", status_and_error())
    (tmp_path / "nightwiki.toml").write_text("[slak]\n")
    assert re.match("2 .*Did you mean 'slack'", status_and_error())
    (tmp_path / "nightwiki.toml").write_text("")
    (tmp_path / "ledger.db").write_text("not a database" * 100)
    assert re.match("1 .*cannot be opened", status_and_error())


def test_import_keeps_the_good_lines_and_names_the_bad_one(home, tmp_path):
    path = write_records(tmp_path / "r.jsonl", {"id": "1", "at": "03/04/2026 12:00"}, {"id": "2", "kind": "poem"})
    called = call(home.path, "import", path, "--date-order", "dmy", "--timezone", "Asia/Tokyo")
    assert called.status == 1
    assert "r.jsonl:2" in called.out
    assert [record["at"] for record in call(home.path, "records", "--json").json] == ["2026-04-03T03:00:00Z"]


def test_an_empty_record_file_is_a_quiet_day(home, tmp_path):
    assert call(home.path, "import", write_records(tmp_path / "r.jsonl")).status == 0


def test_doctor_names_each_problem_and_goes_on(make_home, tmp_path, monkeypatch):
    notes = install_example(tmp_path, monkeypatch)
    home = make_home('[figma]\n[wiki]\nremote = "absent.git"\n[embeddings]\nfolder = "absent"\n' + table(notes))
    (home.path / ".env").chmod(0o644)
    called = call(home.path, "doctor")
    assert called.status == 1
    assert re.findall(r"(?m)^FAIL +(\w+)", called.out) == ["settings", "git", "reader", "figma"]
    assert re.search(r"(?m)^ok +notes", called.out)
    assert "chmod 600" in called.out


@pytest.mark.parametrize(
    ("version", "verdict"), [("2.9.5", "FAIL"), ("2.31.1.windows.1", "FAIL"), ("2.32.0 (Apple Git-132)", "ok")]
)
def test_doctor_refuses_an_old_git(make_home, tmp_path, monkeypatch, version, verdict):
    program = tmp_path / "git"
    program.write_text(
        f'#!/bin/sh\ncase "$*" in *--version) echo "git version {version}";; *) exec {shutil.which("git")} "$@";; esac'
    )
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    called = call(make_home('[embeddings]\nfolder = "absent"\n').path, "doctor")
    assert re.findall(r"(?m)^(\w+) +git +git version", called.out) == [verdict]
    assert ("Install git 2.32 or later." in called.out) == (verdict == "FAIL")


def test_a_mass_deletion_waits_until_it_is_allowed(make_home, tmp_path, monkeypatch):
    notes = install_example(tmp_path, monkeypatch)
    home = make_home(table(notes))
    for number in range(30):
        write_note(notes, number, "", datetime(2024, 5, 1, tzinfo=UTC))
    sync(home, open_source(home, "notes"), now=datetime(2024, 5, 2, tzinfo=UTC))
    for number in range(1, 30):
        (notes / f"{number}.txt").unlink()
    with pytest.raises(SourceError):
        sync(home, open_source(home, "notes"))
    assert "--allow-deletions notes" in call(home.path, "status").out

    called = call(home.path, "run", "--allow-deletions", "notes")
    assert (called.status, called.err) == (0, "")
    assert "notes: 29 deleted" in called.out


def test_a_step_that_fails_gives_one_message_and_exit_status_1(make_home, tmp_path):
    home = make_home('[embeddings]\nfolder = "absent"\n')
    call(home.path, "import", write_records(tmp_path / "r.jsonl", {"id": "1", "text": "We open on 9 June 2026."}))
    called = call(home.path, "run")
    assert called.status == 1
    assert re.fullmatch(r"claims failed: \[embeddings\] folder .*\n", called.err)
    assert "Waiting: 1 to read" in called.out


def test_ctrl_c_during_a_step_exits_quietly(home, monkeypatch):
    monkeypatch.setattr(knowledge, "update_claims", lambda home, night: signal.raise_signal(signal.SIGINT))
    assert call(home.path, "run") == Called(130, "", "")


def test_a_closed_pipe_is_silent(home, tmp_path):
    many = ({"id": str(number), "text": "word " * 400} for number in range(100))
    call(home.path, "import", write_records(tmp_path / "r.jsonl", *many))
    command = [*PROGRAM, "records", "--json", "--home", home.path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        assert json.loads(process.stdout.readline().rstrip(b",\n"))["id"] == "0"
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="this system has no /dev/full")
def test_a_full_disk_is_one_message(home):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*PROGRAM, "status", "--home", home.path], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (1, DISK_FULL + "\n")


def test_up_refuses_a_port_that_is_taken(home):
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        pytest.raises(NightwikiError, match="--port"),
        services(home, taken.getsockname()[1]),
    ):
        pytest.fail("the services started")
