"""All that Dagster knows. Partitions, times and third-party sources come from the home."""

import dagster as dg

from assets.digest import digest
from assets.feedback import feedback
from assets.freshness import freshness_check
from assets.knowledge import claims_asset, facts
from assets.memory import memory
from assets.resources import HomeResource, lease
from assets.sources import source_assets
from assets.wiki import staged_wiki, verified, wiki
from connectors.registry import configured_sources
from nightwiki.home import Home
from orchestration.jobs import pull, update
from orchestration.listening import listen, ruling_given
from orchestration.morning import morning, morning_schedule
from orchestration.schedules import nightly_schedule
from orchestration.sensors import work_waiting
from orchestration.watching import freshness, freshness_changed, night_watch


def build_definitions(home: Home, *, reopen: bool = True) -> dg.Definitions:
    """Without `reopen`, runs use this very `home`, which only a run in this process can do."""
    sources = source_assets(home.settings)
    fresh = [freshness_check(name) for name in configured_sources(home.settings)]
    return dg.Definitions(
        assets=[*sources, claims_asset(sources), facts, staged_wiki, wiki, memory, feedback, digest],
        asset_checks=[verified, *fresh],
        jobs=[pull, update, morning, listen, *([freshness] if fresh else [])],
        schedules=[nightly_schedule(home.settings), morning_schedule(home.settings)],
        sensors=[work_waiting, ruling_given, night_watch, *([freshness_changed] if fresh else [])],
        resources={"home": HomeResource(path=str(home.path)) if reopen else home, "lease": lease},
    )


@dg.definitions
def defs() -> dg.Definitions:
    """Of the home that `NIGHTWIKI_HOME` names."""
    return build_definitions(Home.open())
