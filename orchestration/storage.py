"""Dagster's storage follows the ledger into PostgreSQL. What Dagster writes down names the home, never the URL."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import dagster as dg
from dagster._core.instance.ref import InstanceRef
from dagster._serdes import ConfigurableClassData

from nightwiki.home import CONFIG, Home


class HomeInstance(dg.DagsterInstance):
    """`dagster.yaml` names this class. A `storage` key there still has the last word."""

    @classmethod
    def config_schema(cls) -> Mapping[str, Any]:
        return {}

    @staticmethod
    def config_defaults(base_dir: str) -> Mapping[str, ConfigurableClassData | None]:
        around = Path(base_dir).resolve().parent
        home = Home.open(around if (around / CONFIG).is_file() else None)
        defaults = InstanceRef.config_defaults(base_dir)
        if isinstance(home.database, Path):
            return defaults
        config = json.dumps({"home": str(home.path)}, ensure_ascii=False)
        return {**defaults, "storage": ConfigurableClassData("orchestration.postgres", "HomeStorage", config)}
