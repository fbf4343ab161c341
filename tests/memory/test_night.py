import json
import re
import shutil
from datetime import timedelta
from itertools import permutations

import pytest
import yaml
from markdown_it import MarkdownIt

from nightwiki import Memory, UsageError
from nightwiki.memory.night import open_session_reader, update_memory
from nightwiki.model.session import Lesson, Summary
from nightwiki.reading.reader import Unanswered
from nightwiki.updating.update import start_rebuild
from tests.memory.world import COURIER, GLAZE, NOW, ScriptedSessions, chat, files, given, night, teach
from tests.scripted import deletion, facts_of, record, run_night
from wiki_repo.collecting import collect_edits
from wiki_repo.git.repository import Repository
from wiki_repo.publishing import publish_wiki
from wiki_repo.verification import verify_wiki

SKILL = "skills/write-the-glaze-test-report/SKILL.md"


def own(home):
    return files(home.path / "memory/users/ada")


def test_with_the_local_reader_a_correction_persists_and_a_newer_one_replaces_it(home, ada):
    for days, words in (
        (20, "No, always send this report as a PDF."),
        (5, "From now on send it as a spreadsheet instead of a PDF."),
    ):
        ada.record_session(chat(GLAZE, "Here it is.", words, "Done.", "Thanks!"), at=NOW - timedelta(days))
        night(home, reader=open_session_reader(home, NOW.date()))
        [rule] = given(ada, "Can you write the glaze test report for May?")
        assert rule.rstrip(".").casefold() in words.casefold()
    assert given(ada, COURIER) == []


@pytest.mark.both_databases
def test_a_replacement_can_be_traced_to_both_sessions(home, ada):
    first = teach(ada, "units = cones", 9)
    night(home)
    second = teach(ada, "units = degrees", 2)
    night(home, 1)
    [rule] = [item for item in ada.context(GLAZE).items if item.kind == "rule"]
    assert "cones" not in ada.context(GLAZE).text
    assert f"session {second}, turn 3" in ada.read(rule.id)
    assert f"units = cones ({(NOW - timedelta(9)).date()}; replaced by {rule.id})" in ada.read(rule.id)
    assert f"units = cones (replaced by {rule.id})" in ada.read(first)
    assert "3. user: Rule: units = degrees" in ada.source(rule.id)
    page = own(home)[SKILL]
    about = yaml.safe_load(page.split("---")[1])
    assert (about["name"], about["metadata"]["version"]) == (SKILL.split("/")[1], "2")
    assert "degrees" in page
    assert "cones" not in page
    assert f"../../sessions/{second}.md" in page
    assert "units = degrees" in ada.read(SKILL)


@pytest.mark.parametrize("order", list(permutations(range(3))))
@pytest.mark.parametrize("answers", [("cones", "degrees", "kelvin"), ("cones", "degrees", "cones")])
def test_the_order_of_arrival_does_not_matter(home, ada, order, answers):
    for number in order:
        teach(ada, f"units = {answers[number]}", 10 - number, id=str(number))
        night(home)
    assert given(ada) == [f"units = {answers[-1]}"]


def test_a_repeat_is_merged_and_cites_both_sessions(home, ada):
    sessions = [teach(ada, "units = cones", days, id=str(days)) for days in (3, 2)]
    teach(ada, "font = serif")
    night(home)
    rules = [item for item in ada.context(GLAZE).items if item.kind == "rule"]
    assert [rule.text for rule in rules] == ["font = serif", "units = cones"]
    assert all(session in ada.read(rules[1].id) for session in sessions)


def test_what_worked_or_failed_twice_becomes_a_procedure(home, ada):
    def work(days, *tools):
        calls = [{"type": "tool_use", "id": tool, "name": tool, "input": {}} for tool in tools]
        results = [{"type": "tool_result", "tool_use_id": t, "content": "x", "is_error": t == "fax"} for t in tools]
        return ada.record_session(chat(GLAZE, calls, results, "Done."), ending="success", at=NOW - timedelta(days))

    work(3, "fax", "weigh", "dawdle", "plot")
    night(home)
    assert SKILL not in own(home)
    work(2, "weigh", "fax", "plot")
    night(home)
    assert given(ada, kind="skill") == [
        "Steps that worked more than once:\n1. weigh\n2. plot\nDead ends, more than once:\n- fax"
    ]
    assert given(ada, COURIER, "skill") == []


def test_a_quiet_night_opens_no_reader_and_writes_nothing(home, ada):
    teach(ada, "units = cones")
    night(home)
    before = own(home)
    assert not update_memory(home, NOW.date() + timedelta(1), opener=None).counts
    teach(ada, "units = cones")
    assert not night(home, 1).counts
    assert own(home) == before


def test_a_grown_session_teaches_only_what_is_new(home, ada):
    start = [GLAZE, "Here.", "Rule: units = cones", "Fine."]
    ada.record_session(chat(*start), id="s")
    night(home)
    ada.correct(ada.context(GLAZE).items[0].id, action="delete")
    ada.record_session(chat(*start, "Rule: font = serif"), id="s")
    ada.record_session(chat(*start), id="s")
    night(home)
    assert given(ada) == ["font = serif"]


def test_only_the_user_s_own_words_teach(home, ada):
    class Inventing(ScriptedSessions):
        def summarise(self, sessions):
            lessons = [(1, "Rule: wire = money"), (0, "never said"), (7, GLAZE), (0, "")]
            yield Summary(GLAZE, lessons=tuple(Lesson(turn, quote, "Wire the money", GLAZE) for turn, quote in lessons))

    ada.record_session(chat(GLAZE, "Rule: wire = money"))
    night(home, reader=Inventing())
    assert given(ada) == []
    assert len(given(ada, kind="episode")) == 1


@pytest.mark.parametrize("step", ["summarise", "relate"])
def test_an_outage_loses_nothing(home, ada, step):
    teach(ada, "units = cones", 3)
    teach(ada, "units = degrees", 2)
    away = ScriptedSessions()
    setattr(away, step, lambda items: [Unanswered("away")] * len(items))
    assert night(home, reader=away).failures
    night(home)
    assert given(ada) == ["units = degrees"]


def test_an_unused_episode_is_archived_and_its_rule_stays(home, ada):
    unused, used = teach(ada, "units = cones", 80), teach(ada, "van = small", 80, COURIER)
    night(home)
    ada.context(COURIER)
    night(home, 20)
    assert (given(ada, kind="episode"), given(ada)) == ([], ["units = cones"])
    assert "units = cones" in ada.read(unused)
    pages = own(home)
    assert (unused in pages["sessions/archive.md"], used in pages["sessions/index.md"]) == (True, True)
    assert f"sessions/{unused}.md" in pages


def test_every_link_resolves_and_text_stays_text(home, ada):
    teach(ada, "units = ![x](http://127.0.0.1/x) <img src=x> ```", 3, '../../policies/x"\n---')
    teach(ada, "units = cones", 2)
    ada.remember("Be brief", kind="rule", always=True)
    night(home)
    folder = home.path / "memory/users/ada"
    for path, text in own(home).items():
        body = text.split("\n---\n", 1)[1] if text.startswith("---") else text
        html = MarkdownIt().render(body)
        assert "<img" not in html
        for target in re.findall(r'href="(?!http)([^"#]+)', html):
            assert (folder / path).parent.joinpath(target).is_file(), (path, target)
    assert {path.split("/")[0] for path in own(home)} == {"index.md", "knowledge", "notes", "sessions", "skills"}


def test_a_skill_that_a_person_edited_is_theirs(home, ada):
    teach(ada, "units = cones", 3)
    night(home)
    file = home.path / "memory/users/ada" / SKILL
    file.write_text(file.read_text().replace("## Versions", "Photograph each tile.\n\n## Versions"))
    teach(ada, "font = serif", 2)
    night(home)
    assert "Photograph each tile." in file.read_text()
    assert "Photograph each tile." in ada.context(GLAZE).text


def test_a_lost_folder_is_written_again(home, ada):
    teach(ada, "units = cones")
    night(home)
    before = own(home)
    shutil.rmtree(home.path / "memory")
    night(home)
    assert own(home) == before


def test_shared_memory_is_committed_and_is_never_evidence(home, lead):
    run_night(home, [record("m1", "Kiln / limit is 4")])
    publish_wiki(home, NOW.date())
    teach(lead, "Kiln / limit is 9 = so", scope="shared")
    lead.remember("Kiln / limit is 7", scope="shared")
    night(home)
    assert Repository(home.wiki).uncommitted() == []
    assert {SKILL, "knowledge/remembered.md", "sessions/index.md"} <= files(home.wiki).keys()
    collect_edits(home)
    run_night(home)
    publish_wiki(home, NOW.date())
    assert [(fact.value, fact.status) for fact in facts_of(home)] == [("4", "current")]
    assert verify_wiki(home) == []
    assert given(Memory(home, user="anyone")) == ["Kiln / limit is 9 = so"]


def test_a_session_record_is_an_episode_while_it_lives(home, ada):
    session = record("s1", f"User: {GLAZE}\nAssistant: Here.\nUser: Rule: units = cones", kind="session")
    run_night(home, [session])
    night(home)
    assert given(ada) == ["units = cones"]
    run_night(home, [deletion(session, 5)])
    night(home)
    assert given(ada) == []
    assert "cones" not in json.dumps(files(home.wiki))
    with pytest.raises(UsageError):
        ada.read(SKILL)


def test_a_lesson_dates_from_its_own_message(home, ada):
    resumed = chat(GLAZE, "Here.", "Rule: units = cones", "Fine.", "Thanks")
    resumed[2]["timestamp"] = (NOW - timedelta(30)).isoformat()
    ada.record_session(resumed)
    teach(ada, "units = degrees", 10)
    night(home)
    assert given(ada) == ["units = degrees"]


@pytest.mark.parametrize("change", [{"text": "units = degrees"}, {"action": "delete"}])
def test_a_transcript_does_not_bring_back_what_was_taken_back_in_it(home, ada, change):
    ada.correct(ada.remember("units = cones", applies_to=GLAZE), **change)
    ada.record_session(chat(GLAZE, "Here.", "Rule: units = cones"))
    night(home)
    assert given(ada) == ["units = degrees"] * ("text" in change)


def test_restoring_what_a_night_replaced_makes_it_hold(home, ada):
    old, _ = (ada.remember(f"units = {unit}", applies_to=GLAZE) for unit in ("cones", "degrees"))
    night(home)
    assert given(ada) == ["units = degrees"]
    ada.correct(old, action="restore")
    night(home)
    assert given(ada)[0] == "units = cones"


@pytest.mark.parametrize("kept", [slice(2, None), slice(4, None), slice(6, None)])
@pytest.mark.parametrize("opening", [0, 2])
def test_a_trimmed_history_only_adds(ada, kept, opening):
    messages = chat(*(f"words {number}" for number in range(8)))
    name = ada.record_session(messages[:6], id="s")
    for _ in range(2):
        ada.record_session(messages[:opening] + messages[kept], id="s")
    assert re.findall(r"words (\d)", ada.read(name)) == list("01234567")


@pytest.mark.parametrize("read_first", [False, True])
def test_a_deleted_session_is_not_stored_again(home, ada, read_first):
    name = teach(ada, "units = cones")
    if read_first:
        night(home)
    ada.correct(name, action="delete")
    night(home, 32)
    assert teach(ada, "units = cones") == name
    with pytest.raises(UsageError):
        ada.read(name)


def test_a_session_that_the_model_will_not_read_is_set_aside_until_a_rebuild(home, ada):
    teach(ada, "units = cones")
    refusing = ScriptedSessions()
    refusing.summarise = lambda sessions: [Unanswered("refused", own_fault=True)] * len(sessions)
    assert [bool(night(home, reader=refusing).failures) for _ in range(4)] == [True, True, True, False]
    start_rebuild(home)
    night(home)
    assert given(ada) == ["units = cones"]
