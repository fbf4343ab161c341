"""Claims from records, and facts and conflicts from claims."""

from collections.abc import Callable, Iterable, Iterator
from datetime import date

import dagster as dg

from assets.failing import failing_plainly
from assets.night import night_of
from nightwiki.home import Home
from nightwiki.ledger.nights import usage_of
from nightwiki.updating.progress import Outcome
from nightwiki.updating.update import update_claims, update_facts
from wiki_repo.collecting import collect_edits

GROUP = "knowledge"
NOTHING_FAILED = "nothing_failed"


def reader_check(asset: str) -> dg.AssetCheckSpec:
    description = "The reader answered all that it was asked. What it did not stays waiting, and later steps go on."
    return dg.AssetCheckSpec(NOTHING_FAILED, asset=asset, description=description)


def claims_asset(sources: Iterable[dg.AssetsDefinition]) -> dg.AssetsDefinition:
    @dg.asset(
        deps=sources, group_name=GROUP, check_specs=[reader_check("claims")], required_resource_keys={"home", "lease"}
    )
    def claims(context: dg.AssetExecutionContext) -> Iterator[dg.MaterializeResult[None]]:
        """What each passage asserts, with its quote. Only passages that changed are read."""
        yield run_step(context, _claims_with_edits)

    return claims


@dg.asset(
    deps=["claims"], group_name=GROUP, check_specs=[reader_check("facts")], required_resource_keys={"home", "lease"}
)
def facts(context: dg.AssetExecutionContext) -> Iterator[dg.MaterializeResult[None]]:
    """Each topic's answer, and the conflicts where sources disagree. Only topics that were touched are settled."""
    yield run_step(context, update_facts)


def _claims_with_edits(home: Home, night: date) -> Outcome:
    edits = collect_edits(home)
    outcome = update_claims(home, night)
    outcome.counts.update(edits)
    return outcome


def run_step(context: dg.AssetExecutionContext, step: Callable[[Home, date], Outcome]) -> dg.MaterializeResult[None]:
    home: Home = context.resources.home
    night = night_of(context, home.settings)
    with failing_plainly():
        outcome = step(home, night)
        with home.ledger.read() as connection:
            usage = usage_of(connection, night)
    spent = {"tokens this night": usage.tokens, "US dollars this night": round(usage.cost, 4)} if usage.requests else {}
    return dg.MaterializeResult(
        metadata={"night": night.isoformat(), **outcome.counts, "left waiting": outcome.left.total(), **spent},
        check_results=[
            dg.AssetCheckResult(
                passed=not outcome.failures,
                severity=dg.AssetCheckSeverity.WARN,
                description="\n".join(outcome.failures) or None,
            )
        ],
    )
