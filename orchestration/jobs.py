"""The jobs. They are apart so that a source can fail, and be red, without holding up the wiki."""

import dagster as dg

from assets import knowledge, sources, wiki

pull = dg.define_asset_job(
    "pull",
    dg.AssetSelection.groups(sources.GROUP).without_checks(),
    description="Reads the sources and stores their records.",
)

update = dg.define_asset_job(
    "update",
    dg.AssetSelection.groups(knowledge.GROUP, wiki.GROUP),
    description="Turns all that is waiting into claims, facts, conflicts and a commit to the wiki.",
    # The steps follow one another, so one process holds the lease throughout and loads the models once.
    executor_def=dg.in_process_executor,
)
