"""Threads, edits, deletions and retention in the live source."""

from datetime import timedelta

import pytest

from connectors.files.walking import export_files
from connectors.importer import ImportOptions, Skipped
from connectors.slack import export, reading
from connectors.source import SourceError
from tests.connectors.slack.nights import held, night
from tests.connectors.slack.world import BOT_ID, BOT_USER, WORKSPACE
from tests.connectors.standin import Reply


# https://github.com/onyx-dot-app/onyx/issues/14012
def test_a_reply_to_an_old_message_arrives_the_same_night(world, home):
    parent = world.say("old")
    night(world, home, days=20)
    world.say("late", thread=parent)
    night(world, home)
    assert held(home)["late"].parent == held(home)["old"].id


def test_a_thread_beyond_the_lookback_is_found_by_the_sweep_and_then_watched(world, home):
    parent = world.say("old")
    night(world, home, days=60)
    world.say("late", thread=parent)
    night(world, home, days=7)
    world.say("later", thread=parent)
    night(world, home)
    assert set(held(home)) == {"old", "late", "later"}


def test_a_first_read_takes_older_messages_only_where_their_threads_live(world, home):
    world.say("too old", thread=world.say("dead thread"))
    revived, shouted = world.say("revived"), world.say("shouted at")
    world.tick(days=200)
    world.say("reply", thread=revived)
    night(world, home)
    world.say("also sent to the channel", thread=shouted, subtype="thread_broadcast")
    night(world, home)
    assert set(held(home)) == {"revived", "reply", "shouted at", "also sent to the channel"}


def test_missed_nights_are_caught_up_however_many(world, home):
    night(world, home)
    world.say("while it was off")
    night(world, home, days=400)
    assert set(held(home)) == {"while it was off"}


def test_edits_and_reactions_on_a_fresh_reply(world, home):
    reply = world.say("draft", thread=world.say("parent"))
    night(world, home)
    world.change(reply, "final")
    world.outsiders["UEXT"] = {"id": "UEXT", "real_name": "Gil Guest"}
    world.messages["C1"][reply]["reactions"] = [{"name": "+1", "count": 4, "users": ["UANA", "UBO", "UEXT", "U0"]}]
    assert night(world, home).counts.edited == 1
    assert held(home)["final"].reactions == {"+1": ("Ana Silva", "Bo Chen", "Gil Guest", "User U0")}


def test_sweeps_take_old_threads_in_turn(world, home, monkeypatch):
    monkeypatch.setattr(reading, "OLD_THREADS_PER_SWEEP", 2)
    replies = [world.say(f"reply {n}", thread=world.say(f"parent {n}")) for n in range(5)]
    night(world, home, days=50)
    for ts in replies:
        world.change(ts, f"changed {ts}")
    world.requests.clear()
    assert [night(world, home, days=7).counts.edited for _ in range(3)] == [2, 2, 1]
    assert len(world.calls("conversations.replies")) == 6


def test_a_quiet_night_costs_three_calls_and_one_for_each_channel(world, home):
    world.page = 500
    for number in range(10):
        world.say("reply", thread=world.say(f"parent {number}"))
    night(world, home, days=10)
    world.requests.clear()
    night(world, home)
    methods = ["auth.test", "conversations.list", "conversations.history", "users.list", "conversations.history"]
    assert [request.path for request in world.requests] == [f"/api/{method}" for method in methods]


def test_deletions_of_every_kind_show_the_same_night(world, home):
    world.tick(days=40)
    plain, parent, emptied, whole = map(world.say, ("plain", "parent", "emptied", "whole"))
    world.say("orphan", thread=parent)
    doomed = [plain, parent, whole, *(world.say("reply", thread=thread) for thread in (parent, emptied, whole))]
    night(world, home)
    for ts in doomed:
        world.remove(ts)
    assert night(world, home).deleted == 6
    assert set(held(home)) == {"orphan", "emptied"}


@pytest.mark.parametrize("days", [1, 7])
def test_what_ages_out_stays_while_deletions_still_show(world, home, days):
    parent = world.say("aged parent")
    world.say("aged reply", thread=parent)
    world.say("aged", thread=world.say("aged thread"))
    world.tick(days=15)
    world.say("young reply", thread=parent)
    world.say("young")
    doomed = [world.say("doomed"), world.say("doomed reply", thread=parent)]
    night(world, home)
    before = set(held(home))
    world.retention = 12
    for ts in doomed:
        world.remove(ts)
    night(world, home, days=days)
    assert set(held(home)) == before - {"doomed", "doomed reply"}


def test_an_empty_history_deletes_nothing(world, home):
    world.say("reply", thread=world.say("parent"))
    night(world, home)
    world.messages["C1"].clear()
    assert night(world, home, days=7).deleted == 0


def test_a_mass_deletion_of_replies_stops_and_asks(world, home):
    world.page = 500
    replies = [world.say(f"reply {n}", thread=parent) for parent in map(world.say, "abc") for n in range(8)]
    night(world, home)
    for ts in replies:
        world.remove(ts)
    with pytest.raises(SourceError, match="24 records are no longer listed"):
        night(world, home)
    assert "reply 0" in held(home)


def test_our_own_posts_and_their_threads_are_never_read(world, home):
    digest = world.say("digest", user=BOT_USER, bot_id=BOT_ID)
    marked = world.say("another home's digest", metadata={"event_type": "nightwiki_digest"})
    world.say("answer", thread=digest, subtype="thread_broadcast")
    world.say("answer", thread=marked)
    world.say("our remark", thread=world.say("kept"), user=BOT_USER, bot_id=BOT_ID)
    night(world, home)
    world.remove(marked)
    night(world, home, days=7)
    assert set(held(home)) == {"kept"}


def test_a_failing_thread_is_named_and_read_the_next_night(world, home):
    parent = world.say("parent")
    world.say("reply", thread=parent)
    world.say("other reply", thread=world.say("other"))
    world.fault = lambda request: Reply(b"", 503) if request.data.get("ts") == parent else None
    assert list(night(world, home, days=60).failures) == [f"{WORKSPACE}/archives/C1/p{parent.replace('.', '')}"]
    assert set(held(home)) == {"parent", "other", "other reply"}
    world.fault = lambda request: None
    assert night(world, home).failures == {}
    assert "reply" in held(home)


def test_a_malformed_message_is_named_and_not_taken_for_deleted(world, home):
    bad = world.say("bad")
    night(world, home)
    world.messages["C1"][bad]["blocks"] = ["not a block"]
    world.say("good")
    assert len(night(world, home).failures) == 1
    assert set(held(home)) == {"bad", "good"}


def test_a_backfill_reads_the_threads_of_its_range_and_no_others(world, home):
    older, idle = world.say("older parent"), world.say("idle parent")
    start = world.tick(days=5)
    world.say("in range", thread=older)
    end = world.tick(days=5)
    world.say("after", thread=idle)
    night(world, home, backfill=(start, end - timedelta(seconds=1)))
    assert set(held(home)) == {"older parent", "in range"}


def test_an_export_gives_the_same_records(world, home, tmp_path):
    parent = world.say("*ask* <@UBO> in <#C2>", reactions=[{"name": "eyes", "count": 1, "users": ["UBO"]}])
    world.change(world.say("reply", thread=parent), "edited")
    world.say(None, user=None, subtype="bot_message", username="CI", attachments=[{"text": "green"}])
    night(world, home)
    with export_files(world.export(tmp_path / "export")) as files:
        found = export.read(export.recognise(files), ImportOptions(site=WORKSPACE))
        exported = {record.text: record for record in found if not isinstance(record, Skipped)}
    assert exported == held(home)
    assert set(exported) == {"**ask** @Bo Chen in #plans-eu", "edited", "green"}
