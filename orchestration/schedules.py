"""When the sources are pulled."""

import dagster as dg

from assets.sources import NIGHTLY_TAG
from nightwiki.config.settings import Settings
from orchestration.jobs import pull


def nightly_schedule(settings: Settings) -> dg.ScheduleDefinition:
    @dg.schedule(
        job=pull,
        cron_schedule=f"{settings.night.at.minute} {settings.night.at.hour} * * *",
        execution_timezone=settings.timezone,
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )
    def nightly(context: dg.ScheduleEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        """Pulls each source from its checkpoint, however many nights were missed."""
        day = context.scheduled_execution_time.astimezone(settings.zone).date()
        if day < settings.night.start:
            return dg.SkipReason(f"[night] start is {settings.night.start}.")
        return dg.RunRequest(partition_key=day.isoformat(), tags={NIGHTLY_TAG: "true"})

    return nightly
