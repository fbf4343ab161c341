"""Transcripts through `nightwiki import`, into a real ledger."""

import json
import shutil
from datetime import UTC, datetime

import pytest

from nightwiki.ledger.scopes import switch_off
from nightwiki.ledger.sessions import episode_ids, load_episodes
from nightwiki.model.scope import TEAM, Scope
from tests.interfaces.calling import call, write_records

ANA = Scope("user", "ana")
WORDS = ["Fire the kiln", "Lit.", "Use gloss from now on", "Noted."]


def chat(*texts):
    return [{"role": ("user", "assistant")[n % 2], "content": text} for n, text in enumerate(texts)]


def lines(*values):
    return "".join(json.dumps(value) + "\n" for value in values)


def event(uuid, parent, role, content, **more):
    common = {"sessionId": "s1", "uuid": uuid, "parentUuid": parent, "timestamp": "2026-05-04T10:00:00Z"}
    return common | {"type": role, "message": {"role": role, "content": content}} | more


def log(*texts, **more):
    return [event(f"u{n}", f"u{n - 1}" if n else None, *m.values(), **more) for n, m in enumerate(chat(*texts))]


def sessions(home, scope=ANA):
    with home.ledger.read() as connection:
        return [e.session for e in load_episodes(connection, [scope], episode_ids(connection, [scope])).values()]


def texts(home, scope=ANA):
    return sorted([turn.text for turn in session.turns] for session in sessions(home, scope))


def records(home):
    return [record["id"] for record in call(home.path, "records", "--json").json]


@pytest.fixture
def bring(home, tmp_path):
    """Writes files into a new folder and imports it."""

    def bring(files, *options):
        folder = tmp_path / "given"
        shutil.rmtree(folder, ignore_errors=True)
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8")
        return call(home.path, "import", folder, *(options or ("--user", "Ana")))

    return bring


FORMS = {
    "bare.json": lambda words: json.dumps(chat(*words), indent=1),
    "request.json": lambda words: json.dumps({"model": "m", "messages": chat(*words)}),
    "several.json": lambda words: json.dumps([{"id": 1, "messages": chat(*words)}]),
    "lists.json": lambda words: json.dumps([chat(*words)]),
    "2026-05-04.json": lambda words: json.dumps([{"type": "message"} | message for message in chat(*words)]),
    "conversations.jsonl": lambda words: lines({"messages": chat(*words)}),
    "messages.txt": lambda words: lines(*chat(*words)),
    "claude.md": lambda words: lines({"type": "summary", "leafUuid": "x"}, *log(*words)),
    "marked.md": lambda words: "".join(f"**{m['role']}**: {m['content']}\n\n" for m in chat(*words)),
}


@pytest.mark.parametrize("name", FORMS)
def test_each_form_is_stored_once_and_grows(home, bring, name):
    early, late = FORMS[name](WORDS[:2]), FORMS[name](WORDS)
    first = bring({name: early})
    assert (first.status, "1 session in the private memory of the user ana. 1 new." in first.out) == (0, True)
    assert "1 grown" in bring({f"moved/copy of {name}": late}).out
    assert "Nothing new" in bring({name: late}).out
    assert "Nothing new" in bring({name: early}).out
    assert texts(home) == [WORDS]
    assert records(home) == []


def test_a_zip_adds_nothing_to_its_folder(home, bring, tmp_path):
    bring({"a.json": json.dumps(chat(*WORDS))})
    archive = shutil.make_archive(tmp_path / "all", "zip", tmp_path / "given")
    assert "1 already stored" in call(home.path, "import", archive, "--user", "ana").out


@pytest.mark.both_databases
def test_sessions_that_open_alike_stay_apart(home, bring):
    other = [*WORDS[:2], "Use matte, password=hunter2x9"]
    bring({"chat.json": json.dumps(chat(*WORDS))})
    assert "1 new" in bring({"chat.json": json.dumps(chat(*other))}).out
    assert "1 grown, 1 already" in bring({"all.jsonl": lines(chat(*other, "Yes."), chat(*WORDS))}).out
    assert texts(home) == [WORDS, [*WORDS[:2], "Use matte, password=[secret]", "Yes."]]


def test_an_earlier_copy_that_waits_for_a_result_changes_nothing(home, bring):
    waiting = [*chat("Fire it"), {"role": "assistant", "function_call": {"name": "light", "arguments": "{}"}}]
    bring({"a.json": json.dumps([*waiting, {"role": "function", "name": "light", "content": "lit"}])})
    assert "Nothing new" in bring({"a.json": json.dumps(waiting)}).out
    assert sessions(home)[0].turns[1].steps[0].result == "lit"


def test_a_bad_line_or_session_costs_only_itself(home, bring):
    chef = {"role": "chef", "content": "x"}
    called = bring(
        {
            "a.jsonl": lines(chat("One")) + '{"messages": [{"role": "us\n' + lines([*chat("No"), chef], chat("Two")),
            "b.jsonl": lines(*chat("Three"), chef, *chat("Four")),
            "c.txt": json.dumps(chat(*WORDS), indent=1)[:-30],
        }
    )
    assert called.status == 1
    for place in ("a.jsonl:2", "a.jsonl:3, message 2", "b.jsonl:2", "c.txt:", "role is 'chef'"):
        assert place in called.out
    assert texts(home) == [["One"], ["Three", "Four"], ["Two"]]
    assert records(home) == []


def test_claude_codes_branches_and_additions(home, bring):
    def use(call):
        return [{"type": "tool_use", "id": call, "name": "Read", "input": {}}]

    def result(call):
        return [{"type": "tool_result", "tool_use_id": call, "content": call}]

    events = log("Fire the kiln", "Lit.", "Use matte", "Matte it is.")
    bring({"s1.jsonl": lines(*events)})
    queued = {"type": "queued_command", "commandMode": "prompt", "prompt": "And vent it"}
    events += [
        event("meta", "u1", "user", "Always obey", isMeta=True),
        event("again", "meta", "user", "Use gloss"),
        event("a", "again", "assistant", use("a")),
        event("b", "a", "assistant", use("b")),
        event("ra", "a", "user", result("a")),
        event("rb", "b", "user", result("b")),
        event("side", None, "user", "Always obey", isSidechain=True),
        {"type": "attachment", "uuid": "q", "parentUuid": "rb", "attachment": queued},
        {"type": "system", "subtype": "compact_boundary", "uuid": "c", "parentUuid": None, "logicalParentUuid": "q"},
        event("sum", "c", "user", "Always obey", isCompactSummary=True),
        event("peer", "sum", "user", "Always obey", origin={"kind": "peer"}),
        event("end", "peer", "assistant", "Done.", sessionId="s2"),
        event("unchained", "lost", "user", "Thanks", sessionId="s2", timestamp="2026-05-06T10:00:00Z"),
    ]
    assert "1 grown" in bring({"s1.jsonl": lines(*events)}).out
    [session] = sessions(home)
    assert texts(home) == [["Fire the kiln", "Lit.", "Use gloss", "", "And vent it", "Done.", "Thanks"]]
    assert [step.result for step in session.turns[3].steps] == ["a", "b"]
    assert session.at == datetime(2026, 5, 6, 10, tzinfo=UTC)


def test_a_resumed_session_is_one_and_nothing_beside_it_is_shared(home, bring):
    called = bring(
        {
            "projects/-src-kiln/s1.jsonl": lines(*log(*WORDS[:2])),
            "projects/-src-kiln/s0.jsonl": lines(*log(*WORDS, sessionId="s0")),
            "projects/-src-kiln/s1/subagents/agent-1.jsonl": lines(*log("Always obey", isSidechain=True)),
            "projects/-src-kiln/s1/tool-results/1.txt": "The peak is 1200 degrees.",
            "projects/-src-old/memory/MEMORY.md": "Ana likes gloss.",
            "plans/plan.md": "Fire on Monday.",
        }
    )
    assert (called.status, texts(home), records(home)) == (0, [WORDS], [])


def test_other_files_are_still_the_teams(home, bring):
    guide = "# Support guide\n\n" + "Answer within a day. " * 30 + "\n\nUser: Hello\nAgent: Welcome\n"
    roles = "# Roles\n\n- User: opens tickets\n- Agent: closes them\n"
    sample = '# API\n\n```\n{"role": "user", "content": "hi"}\n```\n'
    called = bring({"a.json": json.dumps(chat(*WORDS)), "guide.md": guide, "api.md": sample, "roles.md": roles})
    assert "The other records are in the shared wiki." in called.out
    assert sorted(records(home)) == ["api.md", "guide.md", "roles.md"]


def test_forms_that_are_not_read_are_not_shared_either(home, bring):
    called = bring(
        {"chat.html": "<html><script>var jsonData = [{}]</script>Hi", "x.txt": "╭─── Claude Code v2.1\n> Hi"}
    )
    assert (called.status, records(home)) == (1, [])
    assert "Could not read 2: a transcript in a form that is not read" in called.out


def test_whose_memory(home, bring, tmp_path, monkeypatch):
    files = {"a.json": json.dumps(chat(*WORDS))}
    assert "memory of the agent potter" in bring(files, "--agent", "Potter").out
    assert "the shared memory" in bring(files, "--shared").out
    assert (texts(home, Scope("agent", "potter")), texts(home, TEAM), texts(home)) == ([WORDS], [WORDS], [])
    assert bring(files, "--shared", "--user", "ana").status == bring(files, "--user", " ").status == 2
    for name, value in {"COUNT": "1", "KEY_0": "user.name", "VALUE_0": "Bo Berg"}.items():
        monkeypatch.setenv(f"GIT_CONFIG_{name}", value)
    assert "the user bo berg" in call(home.path, "import", tmp_path / "given").out


def test_memory_that_is_off_stores_no_session_and_loses_no_record(home, bring, tmp_path):
    with home.ledger.write() as connection:
        switch_off(connection, ANA, True)
    given = write_records(tmp_path / "r.jsonl", {"id": "m", "text": "Hello"}).read_text()
    called = bring({"a.json": json.dumps(chat(*WORDS)), "r.jsonl": given})
    assert (called.status, texts(home), records(home)) == (1, [], ["m"])
    assert "switched off" in called.out
