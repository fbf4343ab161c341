"""One daily-partitioned asset for each live source."""

import warnings
from collections.abc import Iterator
from dataclasses import asdict
from datetime import UTC, datetime, time

import dagster as dg

from assets.failing import failing_plainly
from assets.night import today
from connectors.registry import BUILT_IN, configured_sources, known_sources, open_source
from connectors.source import Source, SourceError
from connectors.syncing import SyncReport, note_failure, sync
from nightwiki.config.settings import Settings
from nightwiki.home import Home

GROUP = "sources"
NIGHTLY_TAG = "nightwiki/nightly"
"""Marks a pull that catches up even if it starts after its partition's midnight."""
ITEMS_SHOWN = 20

Span = tuple[datetime, datetime]


def source_key(name: str) -> dg.AssetKey:
    """As its table is named, so that no third party's source can take the name of one of our assets."""
    return dg.AssetKey(name if name in BUILT_IN else ["sources", name])


def source_assets(settings: Settings) -> list[dg.AssetsDefinition]:
    days = dg.DailyPartitionsDefinition(
        start_date=settings.night.start.isoformat(), timezone=settings.timezone, end_offset=1
    )
    with warnings.catch_warnings(action="ignore", category=dg.BetaWarning):  # about `backfill_policy`
        return [_source_asset(name, days) for name in known_sources(settings)]


def spans_to_pull(window: Span, midnight: datetime) -> list[Span | None]:
    """Days before today are a backfill. Today, given as None, is a catch-up from the checkpoint."""
    start, end = window
    older: list[Span | None] = [(start.astimezone(UTC), min(end, midnight).astimezone(UTC))] if start < midnight else []
    # The catch-up goes first, so that what is news is not stored as history.
    return [None, *older] if end > midnight else older


def _source_asset(name: str, days: dg.DailyPartitionsDefinition) -> dg.AssetsDefinition:
    @dg.asset(
        key=source_key(name),
        description=f"Records from {name}. Today catches up from the checkpoint; older days are a backfill.",
        group_name=GROUP,
        partitions_def=days,
        backfill_policy=dg.BackfillPolicy.single_run(),
        output_required=False,
    )
    def records(
        context: dg.AssetExecutionContext, home: dg.ResourceParam[Home]
    ) -> Iterator[dg.MaterializeResult[None]]:
        if name not in configured_sources(home.settings):
            # Nothing is materialised: a green partition would tell a later backfill that the day has been read.
            context.log.info(f"Skipped: nightwiki.toml has no table for {name}.")
            return
        window = context.partition_time_window
        midnight = datetime.combine(today(home.settings), time(), home.settings.zone)
        spans = [None] if NIGHTLY_TAG in context.run.tags else spans_to_pull((window.start, window.end), midnight)
        with failing_plainly():
            reports = [sync(home, _open(home, name), backfill=span) for span in spans]
        days = context.partition_key_range
        backfill = {"backfill": f"{days.start} to {days.end}"} if any(spans) else {}
        yield dg.MaterializeResult(metadata={**backfill, **_metadata(reports)})

    return records


def _open(home: Home, name: str) -> Source:
    try:
        return open_source(home, name)
    except Exception as error:
        reason = str(error) if isinstance(error, SourceError) else f"{type(error).__name__}: {error}"
        raise note_failure(home, name, reason, datetime.now(UTC)) from None


def _metadata(reports: list[SyncReport]) -> dict[str, int | dg.TextMetadataValue]:
    stored = asdict(sum((report.counts for report in reports[1:]), reports[0].counts))
    failures = [f"{item}: {why}" for report in reports for item, why in report.failures.items()]
    return {
        **stored,
        "deleted": sum(report.deleted for report in reports),
        "erased": sum(report.erased for report in reports),
        "to retry": len(failures),
        **({"reasons": dg.MetadataValue.text("\n".join(failures[:ITEMS_SHOWN]))} if failures else {}),
    }
