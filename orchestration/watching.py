"""Watching over the nights: the freshness checks, the alert and the heartbeat."""

from datetime import UTC, datetime

import dagster as dg

from assets import sources
from connectors.heartbeat import beat
from connectors.registry import configured_sources
from nightwiki.errors import NightwikiError
from nightwiki.health import begin_watching, current_night, is_fresh, troubles, watched_since
from nightwiki.home import Home
from nightwiki.ledger.sources import load_source
from nightwiki.model.fingerprint import fingerprint
from orchestration.jobs import update
from orchestration.sensors import running_job

EVERY_SECONDS = 300
_RUNNING = dg.DefaultSensorStatus.RUNNING

freshness = dg.define_asset_job(
    "freshness",
    dg.AssetSelection.groups(sources.GROUP) - dg.AssetSelection.groups(sources.GROUP).without_checks(),
    description="Checks that each source has been read lately. It reads none of them.",
    executor_def=dg.in_process_executor,
)


@dg.sensor(job=freshness, minimum_interval_seconds=60, default_status=_RUNNING)
def freshness_changed(
    context: dg.SensorEvaluationContext, home: dg.ResourceParam[Home]
) -> dg.RunRequest | dg.SkipReason:
    """Runs the checks when their result would differ, so also when no pull runs at all."""
    if job := running_job(context.instance):
        return dg.SkipReason(f"Waiting for a run of {job}.")
    with home.ledger.read() as connection:
        states = [load_source(connection, name) for name in configured_sources(home.settings)]
    now = datetime.now(UTC)
    seen = fingerprint(*(f"{state.name} {state.attempted} {is_fresh(state, home.settings, now)}" for state in states))
    if seen == context.cursor:
        return dg.SkipReason("The checks are up to date.")
    context.update_cursor(seen)
    return dg.RunRequest()


@dg.sensor(minimum_interval_seconds=EVERY_SECONDS, default_status=_RUNNING)
def night_watch(context: dg.SensorEvaluationContext, home: dg.ResourceParam[Home]) -> dg.SkipReason:
    """Alerts Slack once when a night fails or goes missing, and sends the heartbeat. It needs no run to start."""
    said = watch(home, context.instance, datetime.now(UTC))
    # Last, so that the monitor also hears of a database that is down, and of an alert that cannot be posted.
    return dg.SkipReason(" ".join(filter(None, (said, beat(home)))))


def watch(home: Home, instance: dg.DagsterInstance, now: datetime) -> str:
    night, names = current_night(home.settings, now), configured_sources(home.settings)
    with home.ledger.read() as connection:
        watched = watched_since(connection)
        found = troubles(connection, home.settings, names, night, _failed_update(instance))
    if not watched:
        with home.ledger.write() as connection:
            begin_watching(connection, now)
    if not found:
        return "Nothing has gone wrong."
    if (job := running_job(instance)) and not night.overdue:
        return f"Waiting for a run of {job}, so that one alert says it all."
    from connectors.slack.delivery.alerting import can_alert, send_alert

    if not can_alert(home.settings):
        return " ".join(["No Slack channel is set for alerts.", *found])
    try:
        send_alert(home, night.day, found)
    except NightwikiError as error:
        raise dg.Failure(f"The alert was not posted, and will be tried again: {error}") from None
    return " ".join(["Slack has been alerted.", *found])


def _failed_update(instance: dg.DagsterInstance) -> datetime | None:
    last = instance.get_run_records(dg.RunsFilter(job_name=update.name), limit=1)
    return last[0].create_timestamp if last and last[0].dagster_run.is_failure else None
