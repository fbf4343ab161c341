"""Which day a run takes as today."""

from datetime import date, datetime

import dagster as dg

from nightwiki.config.settings import Settings

NIGHT_TAG = "nightwiki/night"


def today(settings: Settings) -> date:
    return datetime.now(settings.zone).date()


def night_of(context: dg.AssetExecutionContext, settings: Settings) -> date:
    """The run's tag, else the day on which it was launched, so that its steps agree across midnight."""
    if tagged := context.run.tags.get(NIGHT_TAG):
        return date.fromisoformat(tagged)
    record = context.instance.get_run_record_by_id(context.run.run_id)
    return record.create_timestamp.astimezone(settings.zone).date() if record else today(settings)
