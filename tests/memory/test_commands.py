import json
from datetime import timedelta

from assets.delivering import deliver
from nightwiki import Memory
from nightwiki.digest.due import due_digest
from nightwiki.digest.markdown import to_markdown
from nightwiki.memory.tokens import identify
from nightwiki.model.identity import Identity
from tests.interfaces.calling import call
from tests.memory.world import COURIER, GLAZE, NOW, chat, files, given
from tests.scripted import record, run_night


def test_an_imported_transcript_is_learned_from_by_a_night_in_dagster(home, ada, tmp_path):
    transcript = tmp_path / "chat.json"
    transcript.write_text(json.dumps(chat(GLAZE, "Here it is.", "No, always give the temperatures in cones.", "Done.")))
    assert call(home.path, "import", transcript, "--user", "Ada").status == 0
    assert "1 session will be read" in call(home.path, "memory", "--user", "Ada").out
    ran = call(home.path, "run")
    assert (ran.status, "sessions read 1, lessons 1" in ran.out) == (0, True)
    assert "in cones" in given(ada)[0]
    assert "cones" not in str(files(home.wiki))
    assert not any(b"in cones" in file.read_bytes() for file in home.path.glob("*dagster*/**/*") if file.is_file())


def test_looking_after_memory(home, ada):
    def memory(*words):
        return call(home.path, "memory", *words, "--user", "Ada")

    rule = ada.remember("Be brief", kind="rule", always=True)
    assert f"{rule}  rule  Be brief" in memory().out
    assert "remembered for Ada" in memory(rule).out
    assert (memory(rule, "--delete").status, given(ada)) == (0, [])
    assert (memory(rule, "--restore").status, given(ada)) == (0, ["Be brief"])
    assert (memory("--off").status, given(ada), "switched off" in memory().out) == (0, [], True)
    assert [memory(*words).status for words in (["--erase"], ["--delete"], ["--on", "--shared"], [rule, "--done"])] == [
        2
    ] * 4
    assert (memory("--on").status, given(ada)) == (0, ["Be brief"])
    assert (memory("--erase", "--yes").status, given(ada), files(home.path / "memory")) == (0, [], {})


def test_a_fact_that_misled_is_listed_without_the_task(home, ada):
    run_night(home, [record("m1", "Kiln / limit is 4")])
    ada.report_outcome(ada.search("kiln limit quokka").retrieval, False, misled=["F1"], note="quokka")
    listed = call(home.path, "memory", "--shared", "--user", "Lena").out
    assert ("F1  fact  Kiln: limit: 4" in listed, "quokka" in listed) == (True, False)
    call(home.path, "memory", "F1", "--restore", "--user", "Lena")
    assert "F1" not in call(home.path, "memory", "--shared", "--user", "Lena").out


def test_a_case_fails_until_memory_is_put_right(home, ada):
    def cases(*words):
        return call(home.path, "cases", *words, "--user", "Ada")

    assert "lacks 'in cones'" in cases("--add", GLAZE, "--expect", "in cones").out
    cases("--add", COURIER, "--avoid", "cones")
    assert (cases().status, cases("--add", GLAZE).status) == (1, 2)
    rule = ada.remember("Give temperatures in cones", kind="rule", always=True)
    assert "holds 'cones'" in cases().out
    ada.correct(rule, action="delete")
    ada.remember("Give temperatures in cones", kind="rule", applies_to=GLAZE)
    assert (cases().status, cases().out.splitlines()[-1]) == (0, "2 cases, 0 failing.")
    with (home.path / "memory/users/ada/cases.jsonl").open("a") as file:
        file.write("{oops\n")
    assert "line 3" in cases().err


def test_tokens(home):
    secret = call(home.path, "token", "--user", "Ada", "--agent", "clerk", "--share").out.strip()
    assert identify(home, secret) == Identity("Ada", "clerk", may_share=True)
    listed = call(home.path, "token").out
    assert secret not in listed
    assert secret not in ada_remembers(home, secret)
    assert call(home.path, "token", "--user", "Ada", "--profile", "none").status == 2
    assert call(home.path, "token", "--revoke", listed.split()[0]).status == 0
    assert identify(home, secret) is None


def ada_remembers(home, text):
    memory = Memory(home, user="Ada")
    return memory.read(memory.remember(f"It was {text} then"))


def test_a_shared_reminder_is_in_each_digest_until_it_is_done(home, ada, lead):
    def morning(days):
        run_night(home, night=NOW.date() + timedelta(days))
        text = to_markdown(due_digest(home))
        deliver(home)
        return text

    reminder = lead.remember("Renew the gas contract", due=NOW.date() + timedelta(1), scope="shared")
    ada.remember("Feed the quokka", due=NOW.date())
    assert "Reminder" not in morning(0)
    assert "Reminder: Renew the gas contract (Lena, due today" in morning(1)
    assert "Reminder" not in morning(1)
    assert (text := morning(2)).count("Reminder") == 1
    assert "due yesterday" in text
    call(home.path, "memory", reminder, "--done", "--user", "Lena")
    assert "Reminder" not in morning(3)
