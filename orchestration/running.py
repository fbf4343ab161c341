"""Running the jobs in this process, as the schedule and the sensor would. The runs show in the UI."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any

import dagster as dg

from assets.failing import WRONG_CONFIGURATION
from assets.feedback import SILENT_TAG
from assets.hearing import takes_rulings
from assets.night import NIGHT_TAG, today
from assets.sources import NIGHTLY_TAG, source_key
from connectors.registry import configured_sources
from nightwiki.errors import UsageError
from nightwiki.home import CONFIG, Home
from nightwiki.updating.progress import report_progress
from orchestration import jobs
from orchestration.definitions import build_definitions
from orchestration.instance import LOCATION, open_instance
from orchestration.listening import listen

_QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
# The UI lists under a job only the runs that name its code location.
_LOCATED = {".dagster/repository": f"__repository__@{LOCATION}"}


@dataclass(frozen=True)
class StepFailure:
    step: str
    reason: str
    wrong_configuration: bool = False


@dataclass
class RunReport:
    assets: list[tuple[str, dict[str, Any]]] = field(default_factory=list)
    """Each asset that was materialised, by name, with its metadata."""
    failures: list[StepFailure] = field(default_factory=list)

    def __add__(self, other: "RunReport") -> "RunReport":
        return RunReport(self.assets + other.assets, list(dict.fromkeys(self.failures + other.failures)))


def run_night(home: Home, night: date | None = None) -> RunReport:
    """`listen`, `pull`, then `update`. A step that fails is in the report and raises nothing."""
    day = today(home.settings)
    return _listen(home) + _pull(home, day, day, {NIGHTLY_TAG: "true"}) + run_update(home, night or day)


def run_backfill(home: Home, first: date, last: date) -> RunReport:
    """A night that also pulls these days, both included."""
    day = today(home.settings)
    if first > last:
        raise UsageError(f"{first} is after {last}: give the earlier day first.")
    if last > day:
        raise UsageError(f"{last} has not come yet. Today is {day} in {home.settings.timezone}.")
    if not configured_sources(home.settings):
        raise UsageError(f"{CONFIG} names no source to pull. For exports, use `nightwiki import`.")
    _require_partition(home, first)
    # Catching up comes first, so that what is news is not stored as history.
    caught_up = RunReport() if last == day else _pull(home, day, day, {NIGHTLY_TAG: "true"})
    return caught_up + _pull(home, first, last, {}) + run_update(home, day)


def run_update(home: Home, night: date) -> RunReport:
    report_progress("Updating", 0, 0)
    return run_job(home, jobs.update.name, {NIGHT_TAG: night.isoformat()})


def run_job(
    home: Home, name: str, tags: Mapping[str, str] | None = None, assets: Sequence[dg.AssetKey] | None = None
) -> RunReport:
    job = build_definitions(home, reopen=False).resolve_job_def(name)
    home.ledger  # noqa: B018  A ledger that cannot be opened is refused before any run begins.
    with open_instance(home) as instance:
        result = job.execute_in_process(
            _QUIET,
            instance,
            tags={**_LOCATED, **(tags or {})},
            asset_selection=assets,
            raise_on_error=False,
        )
    if any(map(_is_interrupt, result.all_events)):
        raise KeyboardInterrupt  # Dagster takes Ctrl-C for one step's failure, and the next job would start
    return _report(result)


def _listen(home: Home) -> RunReport:
    """A night posts nothing, so the bot's answers wait for the sensor or the digest."""
    if not takes_rulings(home.settings):
        return RunReport()
    report_progress("Looking for rulings in Slack", 0, 0)
    return run_job(home, listen.name, {SILENT_TAG: "true"})


def _pull(home: Home, first: date, last: date, tags: Mapping[str, str]) -> RunReport:
    names = configured_sources(home.settings)
    if not names:
        return RunReport()
    _require_partition(home, first)
    days = (
        {"dagster/partition": first.isoformat()}
        if first == last
        else {"dagster/asset_partition_range_start": str(first), "dagster/asset_partition_range_end": str(last)}
    )
    report_progress(f"Pulling {', '.join(names)}", 0, 0)
    return run_job(home, jobs.pull.name, {**days, **tags}, [source_key(name) for name in names])


def _require_partition(home: Home, day: date) -> None:
    if day < home.settings.night.start:
        raise UsageError(f"{day} is before [night] start, {home.settings.night.start}. Set that earlier in {CONFIG}.")


def _is_interrupt(event: dg.DagsterEvent) -> bool:
    error = getattr(event.event_specific_data, "error", None)
    return error is not None and error.cls_name == dg.DagsterExecutionInterruptedError.__name__


def _report(result: dg.ExecuteInProcessResult) -> RunReport:
    # A range has one event for each day, all with the same metadata.
    made = [event.step_materialization_data.materialization for event in result.get_asset_materialization_events()]
    assets = {each.asset_key.path[-1]: {name: item.value for name, item in each.metadata.items()} for each in made}
    failures = [
        StepFailure(check.asset_key.path[-1], check.description or f"the check {check.check_name} failed")
        for check in result.get_asset_check_evaluations()
        if not check.passed
    ]
    failures += filter(None, map(_step_failure, result.get_step_failure_events()))
    if not result.success and not failures:
        reasons = (event.message for event in result.all_events if event.is_resource_init_failure or event.is_failure)
        failures.append(StepFailure(result.job_def.name, "\n".join(filter(None, reasons)) or "the run did not finish"))
    return RunReport(list(assets.items()), failures)


def _step_failure(event: dg.DagsterEvent) -> StepFailure | None:
    step, data = (event.step_key or "").removeprefix("sources__"), event.step_failure_data
    if plain := data.user_failure_data:
        return StepFailure(step, plain.description or "", WRONG_CONFIGURATION in plain.metadata)
    if data.error and data.error.cls_name == "DagsterAssetCheckFailedError":
        return None  # the check has said why
    error = data.error and (data.error.cause or data.error)
    return StepFailure(
        step, f"a bug in nightwiki. Please report it with this text.\n{error.to_string() if error else ''}"
    )
