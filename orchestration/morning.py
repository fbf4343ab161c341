"""The job that delivers the digest, and when it runs."""

import dagster as dg

from assets import digest, feedback
from assets.night import NIGHT_TAG
from nightwiki.config.digest import WEEKDAYS
from nightwiki.config.settings import Settings

morning = dg.define_asset_job(
    "morning",
    dg.AssetSelection.groups(feedback.GROUP, digest.GROUP),
    description="Takes in rulings from Slack and delivers the digest that is due, whether or not the night succeeded.",
    executor_def=dg.in_process_executor,
)


def morning_schedule(settings: Settings) -> dg.ScheduleDefinition:
    at = settings.digest.at
    days = sorted({(WEEKDAYS.index(day) + 1) % 7 for day in settings.digest.days})  # cron counts from Sunday

    @dg.schedule(
        job=morning,
        cron_schedule=f"{at.minute} {at.hour} * * {','.join(map(str, days))}",
        execution_timezone=settings.timezone,
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )
    def working_days(context: dg.ScheduleEvaluationContext) -> dg.RunRequest:
        """Sends all since the last digest, so Monday covers the weekend."""
        day = context.scheduled_execution_time.astimezone(settings.zone).date()
        return dg.RunRequest(tags={NIGHT_TAG: day.isoformat()})

    return working_days
