"""The worked example of docs/sources/custom.md, as a live source for tests."""

import os
import tomllib
from pathlib import Path

EXAMPLE = Path(__file__).resolve().parents[2] / "docs" / "sources" / "example"


def install_example(folder, monkeypatch, also=""):
    """What pip would leave behind, with the entry points of the example's own pyproject.toml."""
    groups = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]["entry-points"]
    lines = [line for group, points in groups.items() for line in (f"[{group}]", *map(" = ".join, points.items()))]
    (info := folder / "site" / "nightwiki_notes-1.0.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Name: nightwiki-notes\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("\n".join([*lines, also]))
    monkeypatch.syspath_prepend(info.parent)
    monkeypatch.syspath_prepend(EXAMPLE)
    (notes := folder / "notes").mkdir()
    return notes


def table(notes):
    return f"[sources.notes]\nfolder = '{notes}'\n"


def write_note(notes, name, text, at):
    (path := notes / f"{name}.txt").write_text(text)
    os.utime(path, (at.timestamp(), at.timestamp()))
