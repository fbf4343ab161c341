from datetime import timedelta

import dagster as dg
import pytest

from assets.night import NIGHT_TAG, today
from nightwiki.ledger.work import MOST_FAILURES, Waiting, acknowledge, enqueue, note_failure
from orchestration import sensors

STARTED, FAILED = dg.DagsterRunStatus.STARTED, dg.DagsterRunStatus.FAILURE


class Daemon:
    def __init__(self, home, instance):
        self.home, self.instance, self.cursor = home, instance, None

    def starts_update(self):
        context = dg.build_sensor_context(self.instance, self.cursor, resources={"home": self.home})
        answer, self.cursor = sensors.work_waiting(context), context.cursor
        if isinstance(answer, dg.RunRequest):
            assert answer.tags[NIGHT_TAG] == str(sensors.today(self.home.settings))
            self.add_run("update", FAILED)
        return isinstance(answer, dg.RunRequest)

    def add_run(self, job, status):
        return self.instance.add_run(dg.DagsterRun(job_name=job, status=status))

    def write(self, change, *arguments):
        with self.home.ledger.write() as connection:
            change(connection, "read", *arguments)


@pytest.fixture
def daemon(home):
    with dg.DagsterInstance.ephemeral() as instance:
        yield Daemon(home, instance)


def test_work_that_does_not_move_is_tried_once_a_day(daemon, monkeypatch):
    assert not daemon.starts_update()
    daemon.write(enqueue, [Waiting("a", "source")])
    assert daemon.starts_update()
    daemon.write(note_failure, "a", "refused")
    assert not daemon.starts_update()
    monkeypatch.setattr(sensors, "today", lambda settings: today(settings) + timedelta(days=1))
    assert [daemon.starts_update(), daemon.starts_update()] == [True, False]


def test_new_work_starts_an_update_beside_work_that_is_stuck(daemon):
    for key in "ab":
        daemon.write(enqueue, [Waiting(key, "source")])
        assert [daemon.starts_update(), daemon.starts_update()] == [True, False]


def test_the_same_work_coming_back_starts_an_update(daemon):
    for _ in range(2):
        daemon.write(enqueue, [Waiting("a", "source")])
        assert daemon.starts_update()
        daemon.write(acknowledge, ["a"])
        assert not daemon.starts_update()


def test_work_that_is_set_aside_starts_nothing(daemon):
    daemon.write(enqueue, [Waiting("a", "source")])
    for _ in range(MOST_FAILURES):
        daemon.write(note_failure, "a", "refused")
    assert not daemon.starts_update()


def test_one_update_follows_each_pull_even_a_failed_one_that_brought_nothing(daemon):
    run = daemon.add_run("pull", STARTED)
    assert not daemon.starts_update()
    daemon.instance.report_run_failed(run)
    assert [daemon.starts_update(), daemon.starts_update()] == [True, False]


def test_a_running_pull_is_waited_for_but_not_for_ever(daemon, monkeypatch):
    daemon.add_run("pull", STARTED)
    daemon.write(enqueue, [Waiting("a", "source")])
    assert not daemon.starts_update()
    monkeypatch.setattr(sensors, "PATIENCE", timedelta(minutes=-1))
    assert daemon.starts_update()
