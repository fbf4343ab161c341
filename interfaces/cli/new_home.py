"""The files of a new home."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nightwiki.config.parsing import parse_settings
from nightwiki.home import CONFIG, Home
from orchestration.instance import dagster_home

TEMPLATES = Path(__file__).with_name("templates")


@dataclass(frozen=True)
class Choices:
    timezone: str = "UTC"
    tables: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    secrets: Mapping[str, str] = field(default_factory=dict, repr=False)


def make_home(path: Path, choices: Choices) -> bool:
    """Create what is missing, and say whether the settings were. If it fails, it takes back what it created."""
    settings = _settings(choices)
    parse_settings(settings)
    path.mkdir(parents=True, exist_ok=True)
    made: list[Path] = []
    try:
        # The settings go last, as they are what makes the folder a home.
        for name, text, mode in ((".env", _env(choices), 0o600), (CONFIG, settings, 0o666)):
            try:
                descriptor = os.open(path / name, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
            except FileExistsError:
                continue
            made.append(path / name)
            with os.fdopen(descriptor, "wb") as file:
                file.write(text.encode())
    except BaseException:
        for each in made:
            each.unlink()  # half a file would never be replaced
        raise
    dagster_home(Home.open(path))
    return path / CONFIG in made


def _settings(choices: Choices) -> str:
    """The template, with each chosen table in the place of its example."""
    text = (TEMPLATES / CONFIG).read_text(encoding="utf-8").replace('"UTC"', json.dumps(choices.timezone), 1)
    for name, table in choices.tables.items():
        if table and (example := re.search(rf"(?m)^#\[{name}\]\n(?:#\w.*\n)*", text)):
            keys = "".join(f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in table.items())
            text = text.replace(example[0], f"[{name}]\n{keys}")
    return text


def _env(choices: Choices) -> str:
    text = (TEMPLATES / "env").read_text(encoding="utf-8")
    for name, secret in choices.secrets.items():
        empty, filled = f"\n{name}=\n", f"\n{name}={secret}\n"
        text = text.replace(empty, filled) if empty in text else text + filled.lstrip()
    return text
