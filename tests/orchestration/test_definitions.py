from datetime import datetime
from pathlib import Path

import dagster as dg
import yaml

from assets.night import today
from assets.sources import NIGHTLY_TAG
from orchestration.definitions import build_definitions, defs
from orchestration.instance import dagster_home

SNAPSHOT = Path(__file__).with_name("definitions.txt")
CONFIG = 'timezone = "Pacific/Auckland"\n[night]\nat = "03:15"\nstart = 2025-06-01\n[sources.forum]\n'


def describe(definitions):
    repository = definitions.get_repository_def()
    for node in sorted(repository.asset_graph.asset_nodes, key=lambda node: node.key):
        parents = sorted(key.to_user_string() for key in node.parent_keys)
        yield f"asset {node.key.to_user_string()} in {node.group_name}" + (f" from {' '.join(parents)}" * bool(parents))
        if days := node.partitions_def:
            yield f"  daily from {days.start:%F} {days.timezone}, backfill {node.backfill_policy.policy_type.name}"
        for key in sorted(node.check_keys):
            yield f"  check {key.name}" + " (blocking)" * repository.asset_graph.get(key).blocking
    for job in sorted(definitions.jobs, key=lambda job: job.name):
        yield f"job {job.name}: {' '.join(sorted(repository.get_job(job.name).graph.node_names()))}"
    for schedule in repository.schedule_defs:
        when = f"{schedule.cron_schedule} {schedule.execution_timezone}"
        yield f"schedule {schedule.name} starts {schedule.job_name} at {when}, {schedule.default_status.name}"
    for sensor in definitions.sensors:
        yield f"sensor {sensor.name} starts {sensor.job_name if sensor.targets else None}, {sensor.default_status.name}"


def test_the_definitions_match_their_snapshot(make_home, monkeypatch):
    monkeypatch.setenv("NIGHTWIKI_HOME", str(make_home(CONFIG).path))
    definitions = defs()
    dg.Definitions.validate_loadable(definitions)
    assert list(describe(definitions)) == SNAPSHOT.read_text().splitlines()


def test_the_schedule_pulls_the_partition_of_its_own_day(make_home):
    home = make_home(CONFIG)
    day, definitions = today(home.settings), build_definitions(home)
    tick = datetime.combine(day, home.settings.night.at, home.settings.zone)
    context = dg.build_schedule_context(scheduled_execution_time=tick, repository_def=definitions.get_repository_def())
    (request,) = definitions.resolve_schedule_def("nightly").evaluate_tick(context).run_requests
    assert request.partition_key == str(day)
    assert NIGHTLY_TAG in request.tags


def test_the_checkouts_workspace_is_the_one_that_up_uses(home):
    files = (Path(__file__).parents[2] / "workspace.yaml", dagster_home(home) / "workspace.yaml")
    checkout, own = (yaml.safe_load(path.read_text()) for path in files)
    assert checkout == own
