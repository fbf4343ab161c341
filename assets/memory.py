"""Agents' memory, consolidated and written out."""

from collections.abc import Iterator
from datetime import date

import dagster as dg

from assets.knowledge import reader_check, run_step
from assets.wiki import GROUP
from nightwiki.home import Home
from nightwiki.memory.night import update_memory
from nightwiki.updating.progress import Outcome
from wiki_repo.memory.publishing import publish_memory


@dg.asset(
    deps=["wiki"], group_name=GROUP, check_specs=[reader_check("memory")], required_resource_keys={"home", "lease"}
)
def memory(context: dg.AssetExecutionContext) -> Iterator[dg.MaterializeResult[None]]:
    """Agents' sessions summarised, and their corrections made into rules and skills. Only counts are shown."""
    yield run_step(context, _update_and_publish)


def _update_and_publish(home: Home, night: date) -> Outcome:
    outcome = update_memory(home, night)
    if files := publish_memory(home, night):
        outcome.counts["files"] = files
    return outcome
