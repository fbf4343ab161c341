"""Each message is posted exactly once."""

import subprocess
import sys
from itertools import count

import pytest

from assets.delivering import deliver
from nightwiki.digest.due import due_digest
from nightwiki.errors import NightwikiError
from nightwiki.ledger import schema
from nightwiki.ledger.erasing import erase_records
from tests.connectors.slack.delivery.world import text_of
from tests.connectors.standin import DROP, NO_WAITING, Reply
from tests.digest.mornings import said

SEND = """
import sys
from assets.delivering import deliver
from connectors.retrying import RetryPolicy
from nightwiki.home import Home
import connectors.slack.delivery.outbox
home = Home.open(sys.argv[1])
home.ledger
print("ready", flush=True)
sys.stdin.read()
deliver(home, retry=RetryPolicy(sleep=lambda seconds: None))
"""


def send(home):
    return deliver(home, retry=NO_WAITING)


def start(home):
    """A process that delivers once its input is closed."""
    return subprocess.Popen([sys.executable, "-c", SEND, str(home.path)], stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def is_post(request):
    return request.path.endswith("chat.postMessage")


def fail_after(world, posts):
    world.fault = lambda request: Reply({}, 503) if is_post(request) and len(world.posts()) >= posts else None


def assert_whole_and_once(world, home):
    top, *replies = world.posts()
    assert top["text"] == "Wed 4 Mar: 2 conflicts, 1 change"
    assert [(reply["text"][2:], reply["thread_ts"]) for reply in replies] == [
        (": Needs a decision", top["ts"]),
        (": Out of date", top["ts"]),
    ]
    assert [path.name for path in home.wiki.glob("digests/2026*")] == ["2026-03-04.md"]


def stored(home):
    with home.ledger.read() as connection:
        return str([connection.execute(t.select()).all() for t in (schema.deliveries, schema.posts, schema.raised)])


def test_a_rerun_posts_nothing_and_no_text_is_kept(world, with_news):
    home = with_news()
    assert [send(home).messages for _ in range(2)] == [3, 0]
    assert_whole_and_once(world, home)
    assert [word for word in ("Kiln", "silk", "Ada", "3%", "Apr") if word in stored(home)] == []


@pytest.mark.parametrize("keeps_metadata", [True, False])
def test_a_post_whose_answer_is_lost_is_found_again(world, with_news, keeps_metadata):
    home = with_news()
    world.keeps_metadata, world.lose_reply = keeps_metadata, lambda: True
    send(home)
    assert len(world.calls("chat.postMessage")) == 3
    assert_whole_and_once(world, home)


def hold_back(world, number):
    """That attempt gets no answer. Gives a function with which Slack stores it after all."""
    held = []

    def fault(request):
        if is_post(request):
            held.append(request.data)
        return DROP if is_post(request) and len(held) == number else None

    world.fault = fault
    return lambda: world.chat_postmessage(held[number - 1])["ts"]


@pytest.mark.parametrize("number", [1, 2])
def test_a_post_that_slack_stores_after_the_search_is_removed(world, with_news, number):
    home, store = with_news(), hold_back(world, number)
    world.lose_reply = lambda: len(world.posts()) == number and not store()
    assert send(home).faults == ()
    assert len(world.calls("chat.delete")) == 1
    assert_whole_and_once(world, home)


@pytest.mark.parametrize("answered", [False, True])
def test_the_next_delivery_removes_a_later_copy_unless_someone_answered_it(world, with_news, answered):
    home, store = with_news(), hold_back(world, 1)
    send(home)
    copy = store()
    if answered:
        world.say("thanks", "C3", copy)
    send(home)
    assert (len(world.posts()), copy in world.messages["C3"]) == (3 + answered, answered)


def test_a_copy_that_cannot_be_removed_is_reported(world, with_news):
    home, store = with_news(), hold_back(world, 1)
    send(home)
    store()
    refusal = Reply({"ok": False, "error": "cant_delete_message"})
    world.fault = lambda request: refusal if request.path.endswith("chat.delete") else None
    assert send(home).faults == (
        "A message may be in Slack twice, as it answered chat.delete with cant_delete_message.",
    )


def test_limits_and_dropped_connections_are_waited_out(world, with_news):
    home, turn = with_news(), count()
    faults = (world.throttled(), DROP, Reply({"ok": False, "error": "fatal_error"}), None)
    world.fault = lambda request: faults[next(turn) % 4] if is_post(request) else None
    send(home)
    assert_whole_and_once(world, home)


@pytest.mark.parametrize("posts", [0, 2])
def test_an_outage_leaves_the_rest_for_the_next_try(world, with_news, posts):
    home = with_news()
    fail_after(world, posts)
    with pytest.raises(NightwikiError, match=r"not delivered: .*HTTP 503.* It stays due"):
        send(home)
    world.fault = lambda request: None
    assert send(home).messages == 3 - posts
    assert_whole_and_once(world, home)


@pytest.mark.parametrize("fatal", [1, 3])
def test_a_kill_between_posting_and_recording(world, with_news, fatal):
    home = with_news()
    process = start(home)
    world.lose_reply = lambda: len(world.posts()) == fatal and (process.kill() or process.wait())
    process.communicate()
    assert (process.returncode, len(world.posts())) == (-9, fatal)
    world.lose_reply = lambda: False
    send(home)
    assert_whole_and_once(world, home)


def test_two_processes_at_once(world, with_news):
    home = with_news()
    processes = [start(home), start(home)]
    for process in processes:
        with process.stdout:
            assert process.stdout.readline() == b"ready\n"
    for process in processes:
        process.stdin.close()
    assert [process.wait() for process in processes] == [0, 0]
    assert_whole_and_once(world, home)


def test_an_interrupted_delivery_does_not_go_on_to_post_erased_text(world, with_news):
    home = with_news()
    fail_after(world, 1)
    with pytest.raises(NightwikiError):
        send(home)
    with home.ledger.write() as connection:
        erase_records(connection, [said("m1", "", 3).key], "forgotten")
    world.fault = lambda request: None
    send(home)
    assert "3%" not in "".join(map(text_of, world.posts()[1:])) + stored(home)


def test_a_refusal_leaves_the_digest_due(world, with_news):
    home = with_news()
    world.scopes.remove("chat:write")
    with pytest.raises(NightwikiError, match="lacks the scope chat:write"):
        send(home)
    assert len(due_digest(home).top) == 3


def test_a_broken_wiki_does_not_hold_up_slack(world, with_news):
    home = with_news()
    home.wiki.write_text("a file where the folder should be")
    (fault,) = send(home).faults
    assert "in Slack, but not in the wiki" in fault
    assert (len(world.posts()), send(home).messages) == (3, 0)
