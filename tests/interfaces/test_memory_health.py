"""What `status` and `doctor` say of agents' memory, and what they keep to themselves."""

import re

import pytest

from nightwiki import Memory
from nightwiki.ledger import schema
from nightwiki.ledger.work import MOST_FAILURES
from nightwiki.memory.folders import LARGEST_FILE
from tests.interfaces.calling import call

SOUND, BROKEN = "---\ndescription: Sound\n---\nText.\n", "---\nsubjects: [open\n---\nText.\n"


def write(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)


@pytest.mark.both_databases
def test_memory_is_counted_and_never_quoted(home):
    assert "Agents' memory: empty\nReader" in call(home.path, "status").out
    for user in ("wilhelmina", "stuck", "absent"):
        Memory(home, user=user).record_session([{"role": "user", "content": "Plan the zeppelin trip"}])
    call(home.path, "memory", "--user", "absent", "--off")
    with home.ledger.write() as connection:
        connection.execute(schema.sessions.update().filter_by(owner="stuck").values(failures=MOST_FAILURES))
    memory = Memory(home, user="wilhelmina")
    rule = memory.remember("Always book the zeppelin early", kind="rule")
    memory.report_outcome(memory.context("book a trip").retrieval, success=False, misled=[rule])
    for command in ("status", "doctor"):
        out = call(home.path, command).out
        assert "1 entry, 3 sessions" in out
        assert "1 waiting for the next run, 1 set aside" in out
        assert "Flagged as misleading: 1," in out
        assert not re.search("zeppelin|wilhelmina", out)
    call(home.path, "memory", rule, "--user", "wilhelmina", "--delete")
    assert "Flagged" not in call(home.path, "status").out


def test_doctor_finds_what_agents_would_silently_go_without(make_home):
    home = make_home('[[profiles]]\nname = "desk"\nskills = ["own", "lost"]\npolicies = ["a/sound", "gone"]\n')
    write(home.wiki, {"policies/a/sound.md": SOUND, "policies/plain.md": "# Plain\n", "policies/open.md": BROKEN})
    write(home.wiki, {"skills/huge/SKILL.md": "x" * (LARGEST_FILE + 1)})
    write(home.path / "memory/users/wilhelmina/skills", {"own/SKILL.md": SOUND, "zeppelin/SKILL.md": BROKEN})
    called = call(home.path, "doctor")
    assert re.findall(r"(?m)^FAIL +memory +(.*)", called.out) == [
        "wiki/skills/huge/SKILL.md: no agent gets it",
        "wiki/policies/open.md: its front matter is not understood",
        "1 SKILL.md file under memory/: its front matter is not understood",
        "the profile 'desk' names the skill 'lost', which is not there",
        "the profile 'desk' names the policy 'gone', which is not there",
    ]
    assert (called.status, re.search("zeppelin|wilhelmina", called.out)) == (1, None)
