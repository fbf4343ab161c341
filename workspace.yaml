# For `dagster dev -w workspace.yaml`. Set NIGHTWIKI_HOME and DAGSTER_HOME first: see docs/running.md.
load_from:
  - python_module:
      module_name: orchestration.definitions
      location_name: nightwiki
