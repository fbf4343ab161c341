"""The jobs on Dagster's multiprocess executor, with each step in a new home folder, as on a machine of its own."""

import os
import shutil
import tempfile
from pathlib import Path

import dagster as dg

from nightwiki.home import CONFIG, Home
from orchestration.definitions import build_definitions
from tests.production.night import PRELOADED

EXECUTOR = dg.multiprocess_executor.configured(
    {"max_concurrent": 2, "start_method": {"forkserver": {"preload_modules": PRELOADED}}}
)


@dg.resource
def new_machine(context):
    given = Path(context.run.tags["home"])
    folder = Path(tempfile.mkdtemp(prefix="machine-", dir=given.parent))
    for name in (CONFIG, ".env"):
        shutil.copy(given / name, folder)
    return Home.open(folder)


def job_on_machines(name, home):
    ours = build_definitions(Home.open(home))
    selection = next(job for job in ours.jobs if job.name == name).selection
    if name == "pull":
        selection &= dg.AssetSelection.assets("slack", "figma")
    job = dg.define_asset_job(name, selection, executor_def=EXECUTOR, tags={"home": home})
    resources = {**ours.resources, "home": new_machine}
    definitions = dg.Definitions(assets=ours.assets, asset_checks=ours.asset_checks, jobs=[job], resources=resources)
    return definitions.resolve_job_def(name)


def run_on_machines(name, home, instance, tags=None):
    job = dg.build_reconstructable_job(
        __name__,
        "job_on_machines",
        (name, os.fspath(home.path)),
        reconstructor_working_directory=str(Path(__file__).parents[2]),
    )
    return dg.execute_job(job, instance, tags=tags)
