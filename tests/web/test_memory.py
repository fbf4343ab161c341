"""A user's own memory."""

import pytest

from nightwiki import Memory, UsageError
from nightwiki.memory.night import update_memory
from tests.web.visiting import NIGHT, token_for, until

TALK = [
    {"role": "user", "content": "Write the firing log for this week."},
    {"role": "assistant", "content": "Here it is, in Fahrenheit."},
    {"role": "user", "content": "No, always give temperatures in Celsius in the firing log."},
    {"role": "assistant", "content": "Done."},
]


def test_edit_delete_and_undo_reach_the_agent(home, serve):
    memory, client = Memory(home, user="Noor Aziz"), serve(home)
    memory.remember("Answer in <b>French</b>.", kind="rule", always=True)
    entry = client.open("/memory").follow("Answer in <b>French</b>.")
    too_long = entry.press("Save", words="Answer in Dutch. " * 200)
    assert (too_long.status, too_long.texts("textarea")) == (400, [("Answer in Dutch. " * 200).strip()])

    edited = entry.press("Save", words="Answer in Dutch.")
    assert edited.texts(".rows .statement") == ["Answer in <b>French</b>."]
    assert "Dutch" in memory.context("hello").text
    deleted = edited.press("Undo").press("Delete")
    assert "Answer" not in memory.context("hello").text
    assert len(client.open("/memory?show=past").texts(".rows li")) == 2
    deleted.press("Undo")
    assert "French" in memory.context("hello").text


def test_what_misled_comes_first_until_it_is_reviewed(home, serve):
    memory, client = Memory(home, user="Noor Aziz"), serve(home)
    name = memory.remember("Be brief.", kind="rule", always=True)
    memory.report_outcome(memory.context("hello").retrieval, False, misled=[name])
    shelf = client.open("/memory")
    assert shelf.texts(".tabs [aria-current]") == ["To review 1"]
    shelf.follow("Be brief.").press("It is right")
    assert client.open("/memory").texts(".tabs a") == ["Rules 1"]


def test_a_rule_leads_to_the_session_that_taught_it(home, serve):
    Memory(home, user="Noor Aziz").record_session(TALK, ending="success")
    client = serve(home)
    assert "Fahrenheit" in client.open("/memory").follow("Write the firing log").text
    update_memory(home, NIGHT)
    session = client.open("/memory?show=rules").follow("Celsius").follow("You said it in a session")
    assert TALK[2]["content"] in session.texts("#turn-3")[0]
    assert "Celsius" in client.open("/memory?show=skills").text


def test_the_off_switch(home, serve):
    memory, client = Memory(home, user="Noor Aziz"), serve(home)
    memory.remember("Be brief.", kind="rule", always=True)
    off = client.open("/memory").press("Switch off")
    with pytest.raises(UsageError, match="switched off"):
        memory.remember("Be kind.")
    assert "Be brief." in off.text
    assert "brief" not in memory.context("hello").text
    off.press("Switch on")
    assert "brief" in memory.context("hello").text


def test_erasing_needs_the_box_ticked_and_takes_the_files_too(home, serve):
    Memory(home, user="Noor Aziz").remember("I sit by the door.")
    kept, client = Memory(home, user="Bo").remember("I sit by the window."), serve(home)
    client.open("/memory").follow("by the door").press("Save", words="I sit by the stairs.")
    until(lambda: any("stairs" in file.read_text() for file in home.path.glob("memory/**/*.md")))
    assert client.open("/memory").press("Erase my memory").status == 400
    assert "Nothing here" in client.open("/memory").press("Erase my memory", sure="on").text
    assert not any("I sit" in file.read_text() for file in home.path.glob("memory/**/*.md"))
    assert "window" in Memory(home, user="Bo").read(kept)


def test_one_user_never_sees_or_changes_anothers(home, serve):
    ada, client = Memory(home, user="Ada"), serve(home, host="0.0.0.0")
    names = [ada.remember("My locker code is heron."), ada.record_session(TALK)]
    own = Memory(home, user="Bo").remember("I sit by the door.")
    client.open("/").press("Sign in", token=token_for(home, "Bo", may_share=True))
    _, fields = client.open(f"/memory/{own}").form("Delete")
    for name in names:
        assert (client.open(f"/memory/{name}").status, client.submit(f"/memory/{name}", fields).status) == (404, 404)
    assert client.open("/memory?user=Ada&show=facts").texts(".statement") == ["I sit by the door."]
    assert "Nothing was found" in client.open("/search?q=locker+code+firing").text
    assert "heron" in ada.read(names[0])


def test_once_others_have_tokens_an_unsigned_visitor_sees_no_memory(home, serve):
    name, client = Memory(home, user="Noor Aziz").remember("I sit by the door."), serve(home)
    token_for(home, "Noor Aziz")
    shelf = client.open("/memory")
    assert "by the door" in shelf.text
    token_for(home, "Bo")
    assert {client.open("/memory").status, client.open(f"/memory/{name}").status, shelf.press("Switch off").status} == {
        401
    }
    assert "by the door" in serve(home, user_is_given=True).open("/memory").text
