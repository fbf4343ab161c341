from datetime import UTC, datetime, timedelta

import dagster as dg
import pytest

from connectors.heartbeat import beat
from connectors.syncing import note_failure
from nightwiki.config.parsing import parse_settings
from nightwiki.health import begin_watching, current_night
from nightwiki.ledger.nights import finish_night
from nightwiki.ledger.sources import SourceState, save_source
from orchestration.definitions import build_definitions
from orchestration.watching import freshness_changed, night_watch, watch
from tests.connectors.slack.delivery.world import PostingWorld, text_of
from tests.connectors.standin import Reply, StandIn

HOUR = timedelta(hours=1)


@pytest.fixture
def world():
    with PostingWorld() as world:
        yield world


@pytest.fixture
def instance():
    with dg.DagsterInstance.ephemeral() as instance:
        yield instance


@pytest.fixture
def home(world, make_home):
    return world.configured(make_home)


def start_of(home):
    return current_night(home.settings, datetime.now(UTC)).start


def succeed(home, at):
    with home.ledger.write() as connection:
        save_source(connection, SourceState(name="slack", attempted=at, succeeded=at))
        finish_night(connection, at.date())


def test_a_missing_night_alerts_once_and_only_when_it_is_overdue(home, world, instance):
    start = start_of(home)
    for hours, alerts in [(-1, 0), (3, 0), (5, 1), (6, 1), (25, 1), (29, 2)]:
        watch(home, instance, start + hours * HOUR)
        assert len(world.posts()) == alerts
    assert "No pull has finished for Slack" in text_of(world.posts()[0])
    assert "No update has finished" in text_of(world.posts()[0])


def test_neither_a_new_home_nor_a_good_night_alerts(home, world, instance):
    start = start_of(home)
    for hours in (9, 10):
        watch(home, instance, start + hours * HOUR)
    with home.ledger.write() as connection:
        begin_watching(connection, start - HOUR)
    succeed(home, start)
    watch(home, instance, start + 5 * HOUR)
    assert not world.posts()


def test_a_failed_source_alerts_once_though_slacks_reply_is_lost(make_home, world, instance):
    home = world.configured(make_home, 'channel = "#digest"', '[alerts]\nchannel = "#plans"')
    start = start_of(home)
    note_failure(home, "slack", "<!channel> the token has expired", start)
    run = instance.add_run(dg.DagsterRun(job_name="pull", status=dg.DagsterRunStatus.STARTED))
    assert "Waiting" in watch(home, instance, start + HOUR)
    instance.report_run_failed(run)
    world.lose_reply = lambda: True
    for _ in range(2):
        watch(home, instance, start + HOUR)
    (alert,) = world.posts("C1")
    assert "Slack could not be read: &lt;!channel&gt; the token has expired" in text_of(alert)
    assert not world.posts("C3")


def test_a_failed_update_is_alerted_as_soon_as_slack_takes_it(home, world, instance):
    succeed(home, now := datetime.now(UTC))
    with home.ledger.write() as connection:
        connection.exec_driver_sql("DELETE FROM nights")
    instance.add_run(dg.DagsterRun(job_name="update", status=dg.DagsterRunStatus.FAILURE))
    world.read_only.add("C3")
    with pytest.raises(dg.Failure, match="tried again"):
        watch(home, instance, now)
    world.read_only.clear()
    watch(home, instance, now)
    assert ["The update failed" in text_of(post) for post in world.posts()] == [True]


def test_the_freshness_check_follows_the_ledger(home, instance):
    job, cursor = build_definitions(home, reopen=False).resolve_job_def("freshness"), None
    for read, expected in [(start_of(home) - 49 * HOUR, False), (None, None), (datetime.now(UTC), True)]:
        if read:
            succeed(home, read)
        context = dg.build_sensor_context(instance, cursor, resources={"home": home})
        asked, cursor = isinstance(freshness_changed(context), dg.RunRequest), context.cursor
        assert asked == bool(read)
        if asked:
            assert [check.passed for check in job.execute_in_process().get_asset_check_evaluations()] == [expected]


def test_the_heartbeat_is_sent_and_its_url_never_shown(make_home, instance):
    with StandIn() as monitor:
        monitor.answer = lambda request: Reply("ok")
        home = make_home(NIGHTWIKI_HEARTBEAT_URL=f"{monitor.url}/hidden")
        night_watch(dg.build_sensor_context(instance, resources={"home": home}))
        assert [request.path for request in monitor.requests] == ["/hidden"]
        monitor.answer = lambda request: Reply("no", 404)
        assert beat(home) == "The heartbeat was answered with status 404."
    assert beat(home) == "The heartbeat did not arrive: Connection refused."
    assert "must begin with https" in beat(make_home(NIGHTWIKI_HEARTBEAT_URL="hidden"))


def test_a_night_is_that_of_the_teams_zone():
    settings = parse_settings('timezone = "Pacific/Auckland"\n[night]\nat = "23:00"', "nightwiki.toml")
    night = current_night(settings, datetime(2026, 6, 1, 14, tzinfo=UTC))
    assert (str(night.day), night.start.hour, night.overdue) == ("2026-06-01", 11, False)
