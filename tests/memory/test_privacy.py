import json
from contextlib import suppress
from datetime import UTC, datetime

import pytest

from nightwiki import Memory, UsageError
from nightwiki.ledger import schema
from nightwiki.memory import tending
from nightwiki.memory.access import Access
from nightwiki.memory.cases import Case, save_case
from nightwiki.memory.folders import folder_of
from nightwiki.memory.tokens import identify, issue_token
from nightwiki.model.identity import Identity
from nightwiki.model.scope import Scope
from nightwiki.queries.search import search
from nightwiki.rulings.erasure import plan_person
from nightwiki.rulings.forgetting import forget
from tests.memory.world import GLAZE, NOW, ScriptedSessions, chat, files, given, night, teach
from tests.scripted import ScriptedReader, record, run_night
from wiki_repo.memory.publishing import publish_memory
from wiki_repo.publishing import publish_wiki

SECRET = "quokka"


def fill(memory):
    """Gives every key that leads to what was stored."""
    keys = [
        memory.remember(f"The {SECRET} is mine", key="pet"),
        memory.remember(f"Feed the {SECRET}", due=NOW.date()),
        memory.remember(f"Mention the {SECRET}", kind="rule", always=True),
        teach(memory, f"mascot = {SECRET}"),
        memory.save_state("hunt", goal=f"Find the {SECRET}"),
    ]
    return [*keys, "pet", f"sessions/{keys[3]}.md", "skills/write-the-glaze-test-report/SKILL.md"]


def ledger_text(home):
    with home.ledger.read() as connection:
        return str([connection.execute(table.select()).all() for table in schema.metadata.sorted_tables])


def access(home, user):
    return Access(home, Identity(user), datetime.now(UTC), by_hand=True)


@pytest.mark.both_databases
def test_a_user_s_memory_reaches_nobody_else(home, ada):
    run_night(home, [record("m1", "Kiln / limit is 4")])
    keys, retrieval = fill(ada), ada.context(GLAZE).retrieval
    night(home)
    publish_wiki(home, NOW.date())
    assert all(SECRET in ada.read(key) for key in keys)
    (home.wiki / "link.md").symlink_to(home.path / "memory/users/ada/index.md")
    paths = ["../memory/users/ada/index.md", str(home.path / "memory/users/ada/index.md"), "link.md", "../ada/index.md"]
    other = Memory(home, user="Ben", agent="clerk", may_share=True)
    for key in (*keys, *paths):
        for tool, arguments in (
            ("read", {"key": key}),
            ("source", {"id": key}),
            ("correct", {"id": key, "action": "restore"}),
        ):
            with pytest.raises(UsageError) as refusal:
                other.call(tool, arguments)
            assert SECRET not in str(refusal.value)
    with pytest.raises(UsageError, match="no retrieval"):
        other.report_outcome(retrieval, False)
    (home.wiki / "link.md").unlink()
    seen = [other.index(), other.context(f"{GLAZE} about my {SECRET} pet"), other.search(f"{SECRET} {GLAZE}")]
    assert SECRET not in str([*seen, search(home, SECRET), files(home.wiki)])


def test_an_agent_s_scope_is_shared_by_its_users_alone(home, ada, ben):
    ada.remember("Sign as the studio", kind="rule", always=True, scope="agent")
    assert given(ben) == ["Sign as the studio"]
    assert given(Memory(home, user="Ben", agent="driver")) == given(Memory(home, user="clerk")) == []
    assert teach(ada, "a = b", id="same", scope="agent") != teach(ben, "c = d", id="same", scope="agent")


def test_writing_to_shared_memory_is_a_granted_right(home, ada, lead):
    run_night(home, [record("m1", "Kiln / limit is 4")])
    entry = lead.remember("The yard closes at six", scope="shared")
    calls = (
        lambda: ada.remember("x", scope="shared"),
        lambda: teach(ada, "a = b", scope="shared"),
        lambda: ada.save_state("x", scope="shared"),
        lambda: ada.correct(entry, "It closes at five"),
        lambda: ada.correct(entry, action="delete"),
        lambda: ada.correct("F1", "5"),
    )
    for call in calls:
        with pytest.raises(UsageError, match="not been granted"):
            call()
    assert lead.correct("F1", "5") == "R1"
    assert "Kiln: limit: 5" in ada.read("F1")


def test_incognito_reads_and_leaves_no_trace(home, ada):
    ada.remember("Be brief", kind="rule", always=True)
    before, hidden = ledger_text(home), Memory(home, user="Ada", incognito=True)
    assert given(hidden, SECRET) == ["Be brief"]
    assert hidden.search(SECRET).retrieval is None
    assert teach(hidden, f"mascot = {SECRET}") is None
    for tool, arguments in (("remember", {"text": SECRET}), ("save_state", {"id": SECRET})):
        with pytest.raises(UsageError, match="incognito"):
            hidden.call(tool, arguments)
    assert ledger_text(home) == before


def test_while_switched_off_nothing_is_stored_read_or_recalled(home, ada):
    ada.remember("Be brief", kind="rule", always=True)
    teach(ada, "units = cones")
    tending.switch(access(home, "ADA"), on=False)
    before, reader = ledger_text(home), ScriptedSessions()
    assert (given(ada), teach(ada, f"mascot = {SECRET}")) == ([], None)
    with pytest.raises(UsageError, match="switched off"):
        ada.remember(SECRET, scope="agent")
    assert ledger_text(home) == before
    night(home, reader=reader)
    assert reader.read == []
    tending.switch(access(home, "Ada"), on=True)
    night(home)
    assert given(ada) == ["units = cones", "Be brief"]


@pytest.mark.both_databases
def test_erasing_leaves_nothing(home, ada, ben):
    fill(ada)
    ada.search(SECRET)
    ben.remember("Be brief", kind="rule", always=True)
    night(home)
    tending.erase(access(home, "Ada"), Scope("user", "Ada"))
    night(home)
    assert SECRET not in ledger_text(home) + json.dumps(files(home.path / "memory"))
    assert given(ben) == ["Be brief"]


def test_a_forgotten_person_loses_memory_and_tokens_and_is_unnamed_in_others(home, ben):
    fill(Memory(home, user="Ada Byrne"))
    save_case(home, "Ada Byrne", Case(SECRET, ("x",)))
    ben.save_state("Ada Byrne review", goal="Finish it")
    teach(ben, "tone = warm", task="Write to Ada Byrne")
    token, _ = issue_token(home, Identity("Ada Byrne"))
    teach(ben, "reviewer = Ada Byrne")
    night(home)
    with home.ledger.read() as connection:
        erasure = plan_person(connection, home.settings, "Ada Byrne")
    forget(home, erasure, lambda *_: ScriptedReader())
    publish_memory(home, NOW.date())
    ben.remember("Ask Ada Byrne first")
    night(home)
    assert "Finish it" in ben.read("state/[forgotten] review")
    assert "tone = warm" in ben.read("skills/write-to-forgotten/SKILL.md")
    everything = (ledger_text(home) + json.dumps(files(home.path / "memory"))).casefold()
    assert (SECRET in everything, "byrne" in everything, identify(home, token)) == (False, False, None)
    assert given(ben) == ["reviewer = [forgotten]"]


def test_no_name_chooses_a_path_or_shares_a_folder(home):
    names = ["ada", "Ada!", "../ada", "/etc", "ada.", "艾达", "亚当", "unnamed", "a" * 200, "a" * 199]
    folders = {folder_of(home, Scope("user", name)) for name in names}
    assert len(folders) == len(names)
    assert {folder.parent for folder in folders} == {home.path / "memory/users"}
    for name in ("", " ", "a\nb"):
        with suppress(UsageError):
            Memory(home, user=name)
            pytest.fail(f"{name!r} was accepted")


@pytest.mark.parametrize("tool", ["mcp__nightwiki__context", "context", "recall"])
def test_a_transcript_for_others_loses_what_its_user_s_memory_told_it(ada, ben, tool):
    ada.remember(f"Never mention my {SECRET}")
    call = [{"type": "tool_use", "id": "1", "name": tool, "input": {}}]
    result = [{"type": "tool_result", "tool_use_id": "1", "content": ada.context(GLAZE).text}]
    for_all, own = (ada.record_session(chat(GLAZE, call, result, "Done."), scope=scope) for scope in ("agent", "user"))
    assert (SECRET in ben.read(for_all), SECRET in ada.read(own)) == (False, True)
