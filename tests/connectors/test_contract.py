"""What every live source promises.

Each has a `world.py` whose `World(StandIn)` offers:

    home(make_home)   a home that is configured to read this stand-in, which needs `self.url`
    create(rng)       add a top-level item, or a reply or comment on any item however old
    edit(rng)         change the text of any item or comment, if there is one
    delete(rng)       delete any item or comment, but never the last top-level item of a container
    texts()           for each item and comment that exists now, a piece of text that is unique to its present version
    expire_token()    from now on, answer as the service answers an expired token
    QUIET_REQUESTS    the most requests that a night with no change and no sweep may take

All of them take their times from `self.tick()`.
"""

import contextlib
import importlib
import logging
import random
from datetime import timedelta
from pathlib import Path

import pytest

from connectors.source import SourceError
from connectors.syncing import sync
from nightwiki.ledger.sources import load_source
from nightwiki.ledger.versions import all_latest
from nightwiki.ledger.work import backlog
from tests.connectors.standin import DROP, NO_WAITING, Reply

SOURCES = sorted(path.parent.name for path in Path(__file__).parent.glob("*/world.py"))


class Killed(BaseException):
    """Passes every `except Exception`, as the death of the process would."""


@pytest.fixture(params=SOURCES)
def world(request):
    with importlib.import_module(f"tests.connectors.{request.param}.world").World() as world:
        world.name = request.param
        yield world


def pull(world, home, kill_after=None, **options):
    source = importlib.import_module(f"connectors.{world.name}.source").open_source(home, NO_WAITING)
    if kill_after is not None:
        whole = source.pull

        def cut_short(request):
            for count, event in enumerate(whole(request)):
                if count == kill_after:
                    raise Killed
                yield event

        source.pull = cut_short
    return sync(home, source, now=world.tick(), **options)


def live(home):
    with home.ledger.read() as connection:
        return {r.id: (r.kind, r.parent, r.container, r.url, r.body) for r in all_latest(connection) if not r.deleted}


def state(world, home):
    with home.ledger.read() as connection:
        return load_source(connection, world.name)


def fill(world, count=8):
    rng = random.Random(0)
    for _ in range(count):
        world.create(rng)


@pytest.mark.parametrize("seed", range(3))
def test_nights_with_faults_and_kills_end_where_a_fresh_sync_does(world, make_home, seed):
    rng, luck = random.Random(seed), random.Random(seed)
    home = world.home(make_home)
    faults = [world.throttled(), Reply(b"<html>oops</html>", 500), DROP]
    world.fault = lambda request: luck.choice(faults) if luck.random() < 0.1 else None
    for _ in range(6):
        for _ in range(rng.randrange(2, 7)):
            rng.choice([world.create, world.create, world.create, world.edit, world.delete])(rng)
        world.tick(days=rng.choice([1, 1, 3]))
        with contextlib.suppress(Killed, SourceError):
            pull(world, home, kill_after=rng.choice([None, None, rng.randrange(6)]))
    world.fault = lambda request: None
    world.tick(days=8)
    assert pull(world, home).failures == {}

    fresh = world.home(make_home)
    pull(world, fresh)
    assert live(home) == live(fresh)
    bodies = "\n".join(item[-1] for item in live(home).values())
    assert world.texts()
    assert [text for text in world.texts() if text not in bodies] == []


def test_a_quiet_night_stores_nothing_and_costs_a_few_requests(world, make_home):
    fill(world, 14)
    home = world.home(make_home)
    for days in (20, 1):
        world.tick(days=days)
        pull(world, home)
    world.tick(days=1)
    world.requests.clear()
    counts = pull(world, home).counts
    assert (counts.new, counts.edited) == (0, 0)
    assert 0 < len(world.requests) <= world.QUIET_REQUESTS


def test_an_expired_token_fails_the_source_and_deletes_nothing(world, make_home):
    fill(world)
    home = world.home(make_home)
    pull(world, home)
    before = live(home)
    world.expire_token()
    world.tick(days=8)
    with pytest.raises(SourceError) as failure:
        pull(world, home)
    assert live(home) == before != {}
    assert state(world, home).error == str(failure.value)


def test_a_backfill_reads_its_range_and_leaves_the_checkpoint(world, make_home):
    start = world.now
    fill(world)
    end = world.tick(days=1)
    world.tick(days=200)
    home = world.home(make_home)
    pull(world, home)
    checkpoint = state(world, home).checkpoint
    pull(world, home, backfill=(start - timedelta(days=1), end))
    bodies = "\n".join(item[-1] for item in live(home).values())
    assert [text for text in world.texts() if text not in bodies] == []
    assert state(world, home).checkpoint == checkpoint
    with home.ledger.read() as connection:
        assert backlog(connection)["record"] >= len(live(home))


def test_doctor_passes_a_sound_source_and_fails_an_expired_token(world, make_home):
    fill(world)
    module = importlib.import_module(f"connectors.{world.name}.source")
    home = world.home(make_home)
    findings = list(module.open_source(home, NO_WAITING).check())
    assert findings and all(finding.ok for finding in findings)
    world.expire_token()
    faults = [finding for finding in module.open_source(home, NO_WAITING).check() if not finding.ok]
    assert faults and all(finding.remedy for finding in faults)


def test_a_token_that_the_server_repeats_reaches_neither_the_ledger_nor_a_log(world, make_home, caplog):
    fill(world, 2)
    home = world.home(make_home)
    tokens = set()

    def repeat(request):
        if sent := request.headers.get("Authorization") or request.headers.get("X-Figma-Token"):
            tokens.add(token := sent.split()[-1])
            said = f"{token} is refused"
            return Reply({"message": said, "err": said, "errorMessages": [said], "error": {"message": said}}, 400)
        return None

    world.fault = repeat
    with caplog.at_level(logging.DEBUG), pytest.raises(SourceError) as failure:
        pull(world, home)
    kept = f"{failure.value} {state(world, home).model_dump_json()} {caplog.text}"
    assert tokens
    assert [token for token in tokens if token in kept] == []
