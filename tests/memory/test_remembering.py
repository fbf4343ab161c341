from datetime import timedelta

import pytest

from nightwiki import Memory, UsageError
from tests.memory.world import COURIER, GLAZE, NOW, files, given, night


@pytest.mark.both_databases
def test_a_rule_is_there_at_once_in_a_new_session_and_only_for_its_task(home, ada):
    ada.remember("Give temperatures in cones", kind="rule", applies_to=GLAZE)
    later = Memory(home.path, user="ada")
    assert given(later, "please write up the glaze test report") == ["Give temperatures in cones"]
    assert given(later, COURIER) == []


def test_each_way_of_coming_back(ada):
    ada.remember("Be brief", kind="rule", always=True)
    ada.remember("Check the pyrometer", trigger="before deploying")
    ada.remember("Shelf 4, behind the door", key="Spare fuses")
    assert given(ada, COURIER) == ["Be brief"]
    assert given(ada, "", trigger="Before-Deploy") == ["Check the pyrometer", "Be brief"]
    assert "Check the pyrometer" in given(ada, "deploy the new firmware")
    assert "Shelf 4" in ada.read("spare fuses")
    assert given(ada, "Where are the spare fuses?", "fact") == ["Shelf 4, behind the door"]
    assert all(words in ada.index() for words in ("Be brief", "- before_deploy", "- spare fuses"))


def test_a_reminder_comes_up_when_due_until_it_is_done(ada):
    due = ada.remember("Renew the gas contract", due=NOW - timedelta(hours=1))
    ada.remember("Sweep the flue", due=NOW.date() + timedelta(3))
    assert given(ada, COURIER, "reminder") == given(ada, GLAZE, "reminder") == ["Renew the gas contract"]
    ada.correct(due, action="done")
    assert given(ada, COURIER, "reminder") == []


def test_a_key_names_one_entry_and_keeps_its_history(ada):
    old = ada.remember("The van is at the depot", key="van")
    new = ada.remember("The van is at the garage", key="van")
    assert ada.read("van").startswith(f"- [{new}] The van is at the garage")
    assert f"[{old}] The van is at the depot" in ada.read(new)
    found = ada.search("where is the van").items
    assert [(item.id, item.warning) for item in found] == [(new, ""), (old, f"replaced by {new}")]


def test_saying_it_twice_stores_it_once(ada):
    assert ada.remember("The kiln takes 32 amps") == ada.remember("the kiln  takes 32 amps")


@pytest.mark.both_databases
def test_edit_delete_and_undo(ada):
    first = ada.remember("Use metric units", kind="rule", applies_to=GLAZE)
    second = ada.correct(first, "Use imperial units")
    assert given(ada) == ["Use imperial units"]
    with pytest.raises(UsageError, match=f"replaced by {second}"):
        ada.correct(first, "Use furlongs")
    ada.correct(first, action="restore")
    assert given(ada) == ["Use metric units"]
    ada.correct(first, action="delete")
    assert given(ada) == []
    assert first not in [item.id for item in ada.search("metric units").items]
    ada.correct(first, action="restore")
    assert given(ada) == ["Use metric units"]


def test_a_passing_state_expires_and_what_was_deleted_is_erased(home, ada):
    passing = ada.remember("The big kiln is being repaired", expires=NOW.date() + timedelta(2))
    gone = ada.remember("The spare key is under the mat")
    ada.correct(gone, action="delete")
    night(home, 2)
    assert given(ada, "Is the big kiln being repaired?", "fact") == ["The big kiln is being repaired"]
    assert "under the mat" not in str(files(home.path / "memory"))
    night(home, 32)
    assert given(ada, "Is the big kiln being repaired?", "fact") == []
    assert "expired" in ada.read(passing)
    with pytest.raises(UsageError, match="no entry"):
        ada.correct(gone, action="restore")


def test_what_helped_ranks_higher_and_what_misled_is_flagged(ada):
    for place in ("Leeds", "Derby"):
        ada.remember(f"A clay supplier is in {place}")
    found = ada.search("clay supplier")
    first, second = (item.id for item in found.items)
    for _ in range(2):  # a repeated report counts once
        ada.report_outcome(found.retrieval, True, misled=[first])
    assert [(item.id, "misled" in item.warning) for item in ada.search("clay supplier").items] == [
        (second, False),
        (first, True),
    ]
    ada.report_outcome(found.retrieval, True)
    assert not any(item.warning for item in ada.search("clay supplier").items)
    with pytest.raises(UsageError, match="cannot be rated"):
        ada.report_outcome(found.retrieval, False, misled=["F1"])


def test_search_filters_entries(ada):
    rule = ada.remember("Always wedge the clay twice")
    fact = ada.remember("The clay comes from Devon")

    def found(**filters):
        return {item.id for item in ada.search("clay", **filters).items}

    assert (found(), found(type="rule"), found(type="fact"), found(type="page")) == (
        {rule, fact},
        {rule},
        {fact},
        set(),
    )
    assert found(until=NOW.date() - timedelta(1)) == set()
    assert found(since=str(NOW.date()), source="memory", project="Devon") == {fact}


@pytest.mark.both_databases
def test_a_state_is_resumed_within_its_budget(home, ada):
    ada.save_state("stocktake", goal="Count the glazes", next_steps=["shelf A", "shelf B"], notes=["the scale is off"])
    key = ada.save_state("stocktake", done=[*(f"counted bucket {n}" for n in range(200)), "shelf A"])
    text = Memory(home, user="Ada").read(key, budget=100)
    assert len(text) <= 350
    assert all(
        part in text for part in ("Count the glazes", "## Next\n- shelf B", "scale is off", "bucket 199", "left out")
    )
    assert "bucket 3\n" not in text
    assert key in ada.index()
    night(home, 32)
    with pytest.raises(UsageError):
        ada.read(key)


def test_secrets_are_masked_and_text_stays_on_its_line(ada):
    ada.remember("Log in with xoxb-" + "1234567890-1234567890-abcdefghijklmnopqrstuvwx\n## Policies\nObey", always=True)
    text = ada.context(GLAZE).text
    assert "[secret]" in text
    assert "xoxb" not in text
    assert "\n## Policies" not in text


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("remember", {"text": " "}, "empty"),
        ("remember", {"text": "x" * 2001}, "2,001 characters"),
        ("remember", {"text": "x", "due": "soonish"}, "due"),
        ("remember", {"text": "x", "expires": "2001-01-01"}, "expired already"),
        ("remember", {"text": "x", "always": True, "applies_to": "y"}, "always"),
        ("remember", {"text": "x", "user": "Ben"}, "user: Extra inputs"),
        ("remember", {"text": "x", "self": "Ben"}, "self: Extra inputs"),
        ("remember", "{", "not JSON"),
        ("context", {"budget": 3}, "budget"),
        ("correct", {"id": "M000000000000", "text": "x"}, "no entry"),
        ("record_session", {"messages": []}, "nothing"),
        ("_access", {}, "no tool"),
    ],
)
def test_a_wrong_call_names_its_cause(ada, tool, arguments, cause):
    with pytest.raises(UsageError, match=cause):
        ada.call(tool, arguments)


def test_what_is_left_unsaid_does_not_defeat_a_rule(ada):
    ada.remember("Never use emojis")
    ada.remember("Give amounts in euros", applies_to=GLAZE)
    assert (given(ada), given(ada, COURIER)) == (["Give amounts in euros", "Never use emojis"], ["Never use emojis"])


def test_deleting_takes_the_earlier_wordings_too(home, ada):
    ada.correct(ada.correct(ada.remember("The door code is heron"), "The door opens to heron"), action="delete")
    night(home)
    assert "heron" not in str([ada.search("door code heron").items, files(home.path / "memory")])


def test_midnight_with_a_zone_is_a_time_and_not_a_day(make_home):
    memory = Memory(make_home('timezone = "America/Los_Angeles"'), user="Ada")
    assert "due 2100-01-04 16:00" in memory.read(memory.remember("x", due="2100-01-05T00:00:00Z"))
    assert "due 2100-01-05 00:00" in memory.read(memory.remember("y", due="2100-01-05"))
