"""Whatever is public has docs."""

import re
from pathlib import Path
from typing import get_args

import pytest
import typer
from pydantic import BaseModel

from connectors.registry import BUILT_IN
from interfaces.cli.main import app
from nightwiki.config.section import SourceSection
from nightwiki.config.settings import Settings

DOCS = Path(__file__).resolve().parents[2] / "docs"
COMMANDS = typer.main.get_command(app).commands


def section(page, heading):
    found = re.search(rf"(?ms)^#+ {re.escape(heading)}\n(.*?)(?=^#+ |\Z)", (DOCS / page).read_text())
    assert found, f"docs/{page} has no heading {heading}"
    return found[1]


def undocumented(names, text):
    return [name for name in names if not re.search(rf"`{re.escape(name)}[` ]", text)]


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_and_its_flags_have_docs(name):
    flags = [flag for parameter in COMMANDS[name].params for flag in parameter.opts if flag.startswith("-")]
    assert undocumented(set(flags) - {"--home"}, section("commands.md", f"`{name}`")) == []


@pytest.mark.parametrize("name", Settings.model_fields)
def test_each_configuration_key_has_docs(name):
    hint = Settings.model_fields[name].annotation
    table = next((t for t in (hint, *get_args(hint)) if isinstance(t, type) and issubclass(t, BaseModel)), None)
    if name in BUILT_IN:
        shared = SourceSection.model_fields.keys()
        assert undocumented(shared, section("configuration.md", "Sources")) == []
        assert undocumented(table.model_fields.keys() - shared, (DOCS / "sources" / f"{name}.md").read_text()) == []
    elif table:
        heading = f"`[[{name}]]`" if ... in get_args(hint) else f"`[{name}]`"
        assert undocumented(table.model_fields, section("configuration.md", heading)) == []
    elif name == "sources":
        assert "`[sources.NAME]`" in section("configuration.md", "Sources")
    else:
        assert undocumented([name], section("configuration.md", "Top level")) == []
