"""The wiki: staged, verified, and only then committed."""

from collections.abc import Iterator

import dagster as dg

from assets.failing import failing_plainly
from assets.night import night_of
from nightwiki.home import Home
from nightwiki.ledger.nights import finish_night
from wiki_repo.publishing import commit_staged, stage_wiki, verify_staged
from wiki_repo.purging import scrub_private

GROUP = "wiki"
MOST_SHOWN = 20


@dg.asset(deps=["facts"], group_name=GROUP, required_resource_keys={"home", "lease"})
def staged_wiki(context: dg.AssetExecutionContext) -> dg.MaterializeResult[None]:
    """The pages that changed, rendered but not yet committed."""
    home: Home = context.resources.home
    with failing_plainly():
        scrub_private(home)
        staged = stage_wiki(home, night_of(context, home.settings))
    counts = {"rendered": staged.rendered, "to write": len(staged.written), "to remove": len(staged.removed)}
    return dg.MaterializeResult(metadata={**counts, "pages": dg.MetadataValue.json(staged.written[:MOST_SHOWN])})


@dg.asset_check(asset=staged_wiki, blocking=True)
def verified(home: dg.ResourceParam[Home]) -> dg.AssetCheckResult:
    """Every quote is in its record, every link resolves, every statement is cited, and no page holds a secret."""
    with failing_plainly():
        faults = verify_staged(home)
    shown = "\n".join(map(str, faults[:MOST_SHOWN]))
    return dg.AssetCheckResult(
        passed=not faults,
        description=f"Nothing was committed, because the pages have faults:\n{shown}" if faults else None,
        metadata={"faults": len(faults)},
    )


@dg.asset(
    deps=[staged_wiki],
    group_name=GROUP,
    check_specs=[dg.AssetCheckSpec("pushed", asset="wiki", description="The remote, if there is one, is up to date.")],
    required_resource_keys={"home", "lease"},
)
def wiki(context: dg.AssetExecutionContext) -> Iterator[dg.MaterializeResult[None]]:
    """The wiki in git. A night is complete once this has run."""
    home: Home = context.resources.home
    night = night_of(context, home.settings)
    with failing_plainly():
        published = commit_staged(home, night)
        with home.ledger.write() as connection:
            finish_night(connection, night)
    yield dg.MaterializeResult(
        metadata={
            "path": dg.MetadataValue.path(home.wiki),
            "commit": published.commit or "",
            "written": len(published.written),
            "removed": len(published.removed),
            "restored": len(published.edited),
        },
        check_results=[
            dg.AssetCheckResult(
                passed=not published.push_error, severity=dg.AssetCheckSeverity.WARN, description=published.push_error
            )
        ],
    )
