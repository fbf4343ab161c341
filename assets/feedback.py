"""Rulings from Slack."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

import dagster as dg

from assets.failing import failing_plainly
from assets.hearing import Heard, hear_rulings
from connectors.retrying import RetryPolicy
from nightwiki.home import Home

GROUP = "feedback"
ALL_HEARD = "all_heard"
SILENT_TAG = "nightwiki/silent"
"""Marks a run that must post nothing."""
BRIEF = RetryPolicy(timeout=20, attempts=3, ceiling=65)
"""The digest waits for this asset, and the next poll is never far off."""


@dg.asset(
    group_name=GROUP,
    check_specs=[dg.AssetCheckSpec(ALL_HEARD, asset="feedback", description="Slack was read, and took each answer.")],
)
def feedback(context: dg.AssetExecutionContext, home: dg.ResourceParam[Home]) -> Iterator[dg.MaterializeResult[None]]:
    """Corrections from the reactions and replies under recent digests. The bot answers each once."""
    if context.run.job_name == "morning" and _is_updating(context.instance):
        context.log.info("Left to the sensor: a ruling would wait for the update, and the digest with it.")
        heard = Heard()
    else:
        with failing_plainly():
            heard = hear_rulings(home, BRIEF, silently=SILENT_TAG in context.run.tags)
    description = "\n".join(heard.faults) or None
    yield dg.MaterializeResult(
        metadata={"rulings applied": heard.applied, "answers posted": heard.answered},
        check_results=[
            dg.AssetCheckResult(passed=not heard.faults, severity=dg.AssetCheckSeverity.WARN, description=description)
        ],
    )


def _is_updating(instance: dg.DagsterInstance) -> bool:
    since = datetime.now(UTC) - timedelta(days=1)
    running = dg.RunsFilter(job_name="update", statuses=[dg.DagsterRunStatus.STARTED], created_after=since)
    return bool(instance.get_runs_count(running))
