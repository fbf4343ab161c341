"""A check for each configured source: has it been read lately?"""

from datetime import UTC, datetime

import dagster as dg

from assets.failing import failing_plainly
from assets.sources import source_key
from nightwiki.health import is_fresh
from nightwiki.home import Home
from nightwiki.ledger.sources import load_source

FRESH = "fresh"


def freshness_check(name: str) -> dg.AssetChecksDefinition:
    @dg.asset_check(asset=source_key(name), name=FRESH)
    def fresh(home: dg.ResourceParam[Home]) -> dg.AssetCheckResult:
        """It caught up in the last night that was due. A backfill of older days does not count."""
        with failing_plainly(), home.ledger.read() as connection:
            source = load_source(connection, name)
        read = f"{source.succeeded.astimezone(home.settings.zone):%Y-%m-%d %H:%M}" if source.succeeded else "never"
        return dg.AssetCheckResult(
            passed=is_fresh(source, home.settings, datetime.now(UTC)),
            severity=dg.AssetCheckSeverity.WARN,
            description=source.error,
            metadata={"last read": read},
        )

    return fresh
