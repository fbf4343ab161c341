"""The job that takes in rulings from Slack, and the sensor that polls for them."""

from datetime import UTC, datetime

import dagster as dg

from assets import feedback
from assets.hearing import open_inbox
from connectors.retrying import RetryPolicy
from nightwiki.errors import NightwikiError
from nightwiki.home import Home
from nightwiki.model.fingerprint import fingerprint

EVERY_SECONDS = 120
ONE_TRY = RetryPolicy(timeout=15, attempts=1)
"""A sensor has a minute."""

listen = dg.define_asset_job(
    "listen",
    dg.AssetSelection.groups(feedback.GROUP),
    description="Applies the rulings that were given in Slack, answers them and updates their pages.",
    executor_def=dg.in_process_executor,
)


@dg.sensor(job=listen, minimum_interval_seconds=EVERY_SECONDS, default_status=dg.DefaultSensorStatus.RUNNING)
def ruling_given(context: dg.SensorEvaluationContext, home: dg.ResourceParam[Home]) -> dg.RunRequest | dg.SkipReason:
    """Starts `listen` when a reaction or reply under a recent digest is unanswered. What stays so is tried hourly."""
    try:
        if (inbox := open_inbox(home, ONE_TRY)) is None:
            return dg.SkipReason("No digest in Slack takes rulings.")
        keys = sorted({*(item.key for item in inbox.news()), *(post.key for post in inbox.unposted())})
    except NightwikiError as error:
        return dg.SkipReason(f"Slack was not read: {error}")
    if not keys:
        return dg.SkipReason(" ".join(inbox.faults) or "Nobody has ruled.")
    waiting = fingerprint(f"{datetime.now(UTC):%F %H}", *keys)
    if waiting == context.cursor:
        return dg.SkipReason("A run has been started for what is waiting.")
    context.update_cursor(waiting)
    return dg.RunRequest()
