"""When `update` starts."""

from datetime import UTC, date, datetime, timedelta
from typing import get_args

import dagster as dg

from assets.night import NIGHT_TAG, today
from nightwiki.home import Home
from nightwiki.ledger.work import MOST_FAILURES, Step, waiting
from nightwiki.model.fingerprint import fingerprint
from orchestration.jobs import pull, update

PATIENCE = timedelta(hours=1)
"""Dagster does not notice a killed run, so an older one is not waited for. Overlapping is safe, only wasteful."""
_UNFINISHED = (
    dg.DagsterRunStatus.QUEUED,
    dg.DagsterRunStatus.NOT_STARTED,
    dg.DagsterRunStatus.STARTING,
    dg.DagsterRunStatus.STARTED,
)


@dg.sensor(job=update, minimum_interval_seconds=30, default_status=dg.DefaultSensorStatus.RUNNING)
def work_waiting(context: dg.SensorEvaluationContext, home: dg.ResourceParam[Home]) -> dg.RunRequest | dg.SkipReason:
    """Starts `update` after each pull, and when new work is waiting. Work that did not move is tried once a day."""
    if job := running_job(context.instance):
        return dg.SkipReason(f"Waiting for a run of {job}.")
    night = today(home.settings)
    work, tried = _due_work(home, night), context.cursor
    context.update_cursor(work or "nothing")
    if _pulled_since_update(context.instance) or (work and work != tried):
        return dg.RunRequest(tags={NIGHT_TAG: night.isoformat()})
    return dg.SkipReason("What is waiting has been tried today." if work else "Nothing is waiting.")


def running_job(instance: dg.DagsterInstance) -> str | None:
    """Any job counts: a backfill from the asset graph pulls too, under another name."""
    recent = dg.RunsFilter(statuses=_UNFINISHED, created_after=datetime.now(UTC) - PATIENCE)
    return next((run.job_name for run in instance.get_runs(recent, limit=1)), None)


def _due_work(home: Home, night: date) -> str | None:
    """Changes with the work and with the day, which brings a new budget, but not with another failure."""
    with home.ledger.read() as connection:
        items = [
            f"{step} {item.key} {item.at}"
            for step in get_args(Step)
            for item in waiting(connection, step)
            if item.failures < MOST_FAILURES
        ]
    return f"{night} {fingerprint(*items)}" if items else None


def _pulled_since_update(instance: dg.DagsterInstance) -> bool:
    pulls, updates = (instance.get_run_records(dg.RunsFilter(job_name=job.name), limit=1) for job in (pull, update))
    return bool(pulls) and (not updates or pulls[0].storage_id > updates[0].storage_id)
