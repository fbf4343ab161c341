"""A few of the trials in benchmarks/faults.py."""

import random

import pytest

from assets.delivering import deliver
from nightwiki.ledger.erasing import erase_records
from tests.connectors.slack.delivery.world import PostingWorld, text_of
from tests.connectors.standin import NO_WAITING
from tests.digest.mornings import begin, night, said
from tests.production.night import Kill, refuse_writes
from tests.production.trials import Trials, dirty_the_work_tree, leave_git_locks, run_without_the_remote

RECORDS = 40


@pytest.fixture
def world():
    with PostingWorld() as world:
        yield world


def test_a_night_recovers_from_kills_a_full_disk_and_mishaps_in_the_wiki(tmp_path, world):
    trials, rng = Trials(tmp_path, world, most=RECORDS), random.Random(1)
    trials.rewind()
    assert trials.run(trials.point("commit", rng), Kill()).killed
    failures = trials.run(trials.point("statement", rng), refuse_writes).failures
    assert failures and not any("a bug in nightwiki" in failure for failure in failures)
    assert trials.differences() == []

    trials.rewind()
    for mishap in (dirty_the_work_tree, leave_git_locks, run_without_the_remote):
        mishap(trials)
    assert trials.differences() == []


@pytest.mark.parametrize("erased", [False, True])
def test_a_digest_that_the_wiki_could_not_take_is_archived_later_unless_erased(make_home, world, erased):
    home = begin(world.configured(make_home))
    night(home, 4, news := said("m1", "Kiln / launch is now 17 April 2026", 3))
    home.wiki.write_text("a file where the folder should be")
    assert "not in the wiki" in deliver(home, retry=NO_WAITING).faults[0]
    posts = len(world.posts())
    home.wiki.unlink()
    with home.ledger.write() as connection:
        erase_records(connection, [news.key] * erased, "forgotten")
    assert deliver(home, retry=NO_WAITING).paths == (() if erased else ("digests/2026-03-04.md",))
    assert not any("17 Apr" in text_of(post) for post in world.posts()[posts:])
