"""Dagster's own state, which is kept in the home."""

from pathlib import Path
from typing import TYPE_CHECKING

from nightwiki.home import Home

if TYPE_CHECKING:
    import dagster as dg

LOCATION = "nightwiki"

_FILES = {
    "dagster.yaml": """\
# Dagster's settings for this home. nightwiki writes this file only when it is missing.
# Runs are stored beside this file, or in PostgreSQL when the home has NIGHTWIKI_DATABASE_URL.
instance_class:
  module: orchestration.storage
  class: HomeInstance
telemetry:
  enabled: false
nux:
  enabled: false
# Steps report through the event log. Capturing their output would take the terminal from the progress bars.
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager
# A run whose process was killed is marked as failed after a day.
run_monitoring:
  enabled: true
  max_runtime_seconds: 86400
retention:
  sensor:
    purge_after_days:
      skipped: 7
""",
    "workspace.yaml": f"""\
load_from:
  - python_module:
      module_name: orchestration.definitions
      location_name: {LOCATION}
""",
}


def dagster_home(home: Home) -> Path:
    """The folder that `DAGSTER_HOME` should name, with its settings in place."""
    folder = home.path / "dagster"
    folder.mkdir(exist_ok=True)
    for name, text in _FILES.items():
        # An empty one is what a full disk leaves, and would turn telemetry on.
        if not (path := folder / name).exists() or not path.stat().st_size:
            path.write_text(text, encoding="utf-8")
    return folder


def open_instance(home: Home) -> "dg.DagsterInstance":
    import dagster as dg
    from filelock import FileLock

    folder = dagster_home(home)
    with FileLock(folder / "opening.lock"):  # two first runs would both create the tables
        instance = dg.DagsterInstance.from_config(str(folder))
        instance.get_runs_count()
    return instance
