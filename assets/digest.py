"""The morning digest."""

from collections.abc import Iterator

import dagster as dg

from assets.delivering import deliver
from assets.failing import failing_plainly
from assets.night import night_of
from nightwiki.digest.markdown import to_markdown
from nightwiki.home import Home

GROUP = "digest"
REACHED_EVERYONE = "reached_everyone"


@dg.asset(
    deps=["wiki", "feedback"],
    group_name=GROUP,
    check_specs=[dg.AssetCheckSpec(REACHED_EVERYONE, asset="digest", description="Every channel took its part.")],
)
def digest(context: dg.AssetExecutionContext, home: dg.ResourceParam[Home]) -> Iterator[dg.MaterializeResult[None]]:
    """What is worth knowing since the last one. It is composed when it is sent, then archived in the wiki."""
    with failing_plainly():
        delivered = deliver(home, night_of(context, home.settings))
    yield dg.MaterializeResult(
        metadata={
            "preview": dg.MetadataValue.md(to_markdown(delivered.digest)),
            "lines on top": len(delivered.digest.top),
            "lines in the thread": len(delivered.digest.thread),
            "messages posted": delivered.messages,
            "archived": ", ".join(delivered.paths) or "nothing",
        },
        check_results=[
            dg.AssetCheckResult(
                passed=not delivered.faults,
                severity=dg.AssetCheckSeverity.WARN,
                description="\n".join(delivered.faults) or None,
            )
        ],
    )
