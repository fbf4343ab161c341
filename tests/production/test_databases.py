"""What the ledger promises, on each database."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest
import sqlalchemy as sa

from nightwiki.errors import NightwikiError, UsageError
from nightwiki.ledger import schema
from nightwiki.ledger.address import parse_address
from nightwiki.ledger.database import Ledger
from nightwiki.ledger.fulltext import matching, search_terms
from nightwiki.ledger.marks import get_mark, set_mark
from nightwiki.ledger.statements import insert
from nightwiki.ledger.work import Waiting, enqueue, waiting
from tests.interfaces.calling import call
from tests.postgres import PASSWORD
from tests.scripted import record, run_night

both = pytest.mark.both_databases
OPENING = """
import sys
from pathlib import Path
import alembic.command
from nightwiki.ledger.database import Ledger
print(flush=True)
place = input()
with Ledger.open(place if "://" in place else Path(place)).lease():
    print("held", flush=True)
    sys.stdin.read()
"""


def in_thread(work):
    return ThreadPoolExecutor(1).submit(work)


def hold(ledger):
    with ledger.lease():
        return True


@both
def test_writers_take_turns(home):
    def add():
        for _ in range(10):
            with home.ledger.write() as connection:
                set_mark(connection, "count", str(int(get_mark(connection, "count") or 0) + 1))

    for adding in [in_thread(add) for _ in range(4)]:
        adding.result()
    with home.ledger.read() as connection:
        assert get_mark(connection, "count") == "40"


@both
def test_a_reader_sees_one_moment_and_holds_up_no_writer(home):
    with home.ledger.read() as reading:
        assert get_mark(reading, "a") is None
        with home.ledger.write() as writing:
            set_mark(writing, "a", "1")
        assert get_mark(reading, "a") is None


@both
def test_the_lease_is_reentrant_for_its_thread_alone(home):
    with home.ledger.lease():
        assert hold(Ledger.open(home.database))
        other = in_thread(lambda: hold(home.ledger))
        with pytest.raises(TimeoutError):
            other.result(0.2)
    assert other.result(60)


@both
def test_two_processes_make_one_ledger_and_a_killed_one_frees_the_lease(home, request):
    place = request.getfixturevalue("new_url")(bare=True) if isinstance(home.database, str) else home.database
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    racers = [subprocess.Popen([sys.executable, "-c", OPENING], **pipes) for _ in range(2)]

    def kill_once_it_holds(racer):
        said = racer.stdout.readline()
        racer.kill()
        racer.communicate()
        return said

    for racer in racers:
        racer.stdout.readline()
    for racer in racers:
        print(place, file=racer.stdin)
    assert list(ThreadPoolExecutor(2).map(kill_once_it_holds, racers)) == ["held\n"] * 2


def test_a_holder_whose_connection_was_cut_may_write_no_more(postgres, new_url):
    ledger = Ledger.open(url := new_url())
    with ledger.lease():
        postgres.disconnect(url)
        assert in_thread(lambda: hold(ledger)).result(60)
        with pytest.raises(NightwikiError, match="lock was lost"), ledger.write():
            pass
    assert hold(ledger)


@both
def test_an_import_during_an_update_is_not_lost(home):
    texts = [record(f"m{n}", f"Kiln {n} / heat is {n}", n * 30) for n in range(12)]
    started = threading.Barrier(3)

    def night(some):
        started.wait()
        for each in some:
            run_night(home, [each], date(2026, 4, 1))

    for running in [in_thread(lambda n=n: night(texts[n::3])) for n in range(3)]:
        running.result()
    assert len(call(home.path, "facts", "--json").json) == len(texts)


@both
def test_order_is_that_of_code_points_and_a_key_may_come_twice(home):
    keys = ["b", "B", "a-z", "a b", "ab", "é", "Z", "_", "😀", "b"]
    with home.ledger.write() as connection:
        enqueue(connection, "page", [Waiting(key, "source") for key in keys])
        assert [item.key for item in waiting(connection, "page")] == sorted(set(keys))


@both
def test_search_finds_the_same_words(home):
    texts = ["Launching the café", "see INV-88, or https://wiki.example.com/a_b", "Привет “world”", "who", "rare word"]
    texts += ["usual usual"] * 20 + [" ".join(f"w{n}" for n in range(150_000))]
    with home.ledger.write() as connection:
        rows = [{"holder": "u", "record": "r", "context": "", "text": text} for text in texts]
        insert(connection, schema.search_entries, rows)

        def best(words):
            found = matching(connection, search_terms(words), facts=False, limit=3)
            return texts.index(found[0].text) if found else None

        wanted = {"launches": 0, "CAFE": 0, "café": 0, "88": 1, "example": 1, "привет": 2, "world": 2, "who": 3}
        wanted |= {"usual rare": 4, "w7": 25, "'; & !:* nothing": None}
        assert {words: best(words) for words in wanted} == wanted
        assert not matching(connection, ["rare"], facts=True, limit=3)


@both
def test_a_ledger_from_a_newer_version_is_refused_untouched(home):
    with home.ledger.write() as connection:
        connection.execute(sa.text("UPDATE alembic_version SET version_num = '9999'"))
    called = call(home.path, "run")
    assert (called.status, "upgrade nightwiki" in called.err) == (1, True)
    with home.ledger.read() as connection:
        assert connection.scalar(sa.text("SELECT version_num FROM alembic_version")) == "9999"
        assert not any(connection.execute(table.select()).first() for table in schema.metadata.sorted_tables)


def test_both_spellings_of_the_url_work_and_no_failure_shows_the_password(make_home, new_url):
    url = new_url()
    for address, status, said in [
        (url.replace("postgresql:", "postgres:"), 0, "is sound"),
        (f"{url}-absent", 1, "does not exist"),
        (url.replace(PASSWORD, f"{PASSWORD}-wrong"), 1, "password authentication failed"),
        (f"{url}?colour=red", 1, "colour"),
        (url.replace(f":{PASSWORD}", "") + f"x?password={PASSWORD}", 1, "does not exist"),
    ]:
        called = call(make_home(NIGHTWIKI_DATABASE_URL=address).path, "doctor")
        shown = " ".join((called.out + called.err).split())
        assert said in shown and PASSWORD not in shown
        assert call(make_home(NIGHTWIKI_DATABASE_URL=address).path, "status").status == status


@pytest.mark.parametrize(
    "address",
    ["mysql://u:hidden@localhost/d", "postgres://u:hidden/d", "postgres://u:a@hidden@localhost/d", "password=hidden"],
)
def test_a_malformed_url_is_not_repeated(address):
    with pytest.raises(UsageError) as raised:
        parse_address(address)
    assert "hidden" not in str(raised.value)
