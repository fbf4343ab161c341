"""Steps share nothing but the database and the wiki's remote."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

import dagster as dg
import pytest
import sqlalchemy as sa

from assets.night import today
from connectors.slack.source import open_source
from connectors.syncing import sync
from nightwiki.ledger.marks import set_mark
from nightwiki.ledger.work import backlog
from orchestration.instance import open_instance
from tests.connectors.slack.world import TOKEN, World
from tests.connectors.standin import NO_WAITING
from tests.postgres import PASSWORD
from tests.production.machines import run_on_machines
from tests.scripted import record, run_night
from tests.wiki_repo.team import KILN, NIGHT, RECORDS, append, files, git, publish, read
from wiki_repo.archive import archive_digest
from wiki_repo.publishing import commit_staged, stage_wiki, verify_staged
from wiki_repo.purging import purge_history
from wiki_repo.verification import verify_wiki


@pytest.fixture
def remote(tmp_path):
    git(tmp_path, "init", "--quiet", "--bare", "--initial-branch=main", "remote.git")
    return tmp_path / "remote.git"


@pytest.fixture
def machine(make_home, new_url, remote):
    url = new_url()
    return lambda: make_home(f"[wiki]\nremote = '{remote}'", NIGHTWIKI_DATABASE_URL=url)


def test_a_night_on_the_multiprocess_executor(make_home, new_url, remote, tmp_path):
    with World() as world:
        world.now = datetime.now(UTC) - timedelta(hours=1)
        world.say("The kiln opens on 3 April 2031.")
        config = f"[figma]\n[slack]\nbase_url = '{world.url}/api/'\nchannels = ['#plans']\n[wiki]\nremote = '{remote}'"
        url = new_url(bare=True).replace("postgresql:", "postgres:")
        home = make_home(config, NIGHTWIKI_DATABASE_URL=url, SLACK_BOT_TOKEN=TOKEN)
        with open_instance(home) as instance:
            with run_on_machines("pull", home, instance, {"dagster/partition": str(today(home.settings))}) as pulled:
                assert pulled.get_failed_step_keys() == {"figma"}
            with run_on_machines("update", home, instance) as updated:
                assert updated.success
            told = repr((instance.get_ref(), instance.info_dict(), pulled.all_events, updated.all_events))

    assert "3 April 2031" in git(remote, "grep", "kiln", "main")
    assert len(list(tmp_path.glob("machine-*/wiki"))) >= 3  # staging, verifying and committing each had its own
    assert not home.wiki.exists()
    kept = [path for path in (home.path / "dagster").rglob("*") if path.is_file()]
    assert PASSWORD not in told + "".join(path.read_text() for path in kept)
    with home.ledger.read() as connection:
        assert not backlog(connection)
        assert connection.scalar(sa.text("SELECT count(*) FROM public.runs")) == 2


def test_dagsters_tables_are_completed_after_a_kill(machine):
    home = machine()
    open_instance(home).dispose()
    with home.ledger.write() as connection:
        connection.execute(sa.text("DROP TABLE public.run_tags"))
        set_mark(connection, "dagster tables", "begun")
    with open_instance(home) as instance:
        instance.add_run(dg.DagsterRun(job_name="pull", tags={"a": "b"}))
        assert instance.get_run_tag_keys() == ["a"]


def test_new_machines_keep_the_history_the_digests_and_peoples_notes(machine, remote, make_home):
    first, alone = machine(), make_home()
    news = record("m9", "Kiln / fuel is now wood", 300)
    publish(first, *RECORDS)
    archive_digest(machine(), date(2026, 3, 21), "Morning.")
    git(first.wiki, "pull", "--quiet", "--ff-only", remote, "main")
    append(first.wiki / KILN, "\nOur own note.\n")
    git(first.wiki, "commit", "--quiet", "-am", "Note")
    git(first.wiki, "push", "--quiet", remote, "main")

    run_night(first, [news])
    stage_wiki(machine(), NIGHT)
    assert verify_staged(machine()) == []
    assert not commit_staged(last := machine(), NIGHT).push_error

    publish(alone, *RECORDS, news)
    assert read(last, KILN).startswith(read(alone, KILN)) and "Our own note." in read(last, KILN)
    assert files(last).keys() == {*files(alone), "digests/2026-03-21.md"}
    assert git(remote, "rev-list", "--count", "main") == "4"
    assert verify_wiki(last) == []


def test_a_machine_does_not_commit_what_it_staged_before_anothers_turn(machine, remote):
    one, other = machine(), machine()
    publish(one, *RECORDS)
    run_night(one, [record("m8", "Kiln / fuel is now wood", 300)])
    stage_wiki(one, NIGHT)
    run_night(other, [record("m9", "Glaze / colour is now green", 330)])
    stage_wiki(other, NIGHT)
    commit_staged(one, NIGHT)
    assert git(remote, "grep", "-l", "green", "main")


def test_a_machine_with_an_old_clone_does_not_bring_purged_history_back(machine, remote):
    one, other = machine(), machine()
    publish(one, *RECORDS)
    old = git(remote, "rev-parse", "main")
    purge_history(other, NIGHT)
    publish(one, record("m8", "Kiln / fuel is now wood", 300))
    assert old not in git(remote, "rev-list", "main")
    assert git(remote, "grep", "-l", "wood", "main")


@pytest.mark.both_databases
def test_overlapping_pulls_of_a_source_take_turns(make_home):
    with World() as world:
        home = world.home(make_home)
        world.say("Hello.")
        now, homes = world.tick(days=1), [replace(home) for _ in range(3)]
        with ThreadPoolExecutor(3) as threads, home.ledger.lock("pull of slack"):
            sources = [open_source(each, NO_WAITING) for each in homes]
            asked = len(world.requests)
            pulls = [threads.submit(sync, each, source, now=now) for each, source in zip(homes, sources, strict=True)]
            with pytest.raises(TimeoutError):
                pulls[0].result(0.2)
            assert len(world.requests) == asked
        assert sorted(pull.result().counts.new for pull in pulls) == [0, 0, 1]
