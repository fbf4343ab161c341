"""Reading the wiki for a path that anyone may have typed: Markdown only, nothing hidden, nothing behind a link."""

import os
import re
from contextlib import suppress
from pathlib import Path

LARGEST = 2_000_000
"""Bytes. The rest of a larger file is not read."""


def read_page(wiki: Path, path: str) -> str | None:
    with suppress(OSError, ValueError):
        if path.endswith(".md") and (file := _within(wiki, path)) and file.is_file():
            with file.open("rb") as opened:
                return opened.read(LARGEST).decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
    return None


def list_folder(wiki: Path, path: str) -> list[str] | None:
    """The names of its folders, which end in a slash, and then of its pages."""
    with suppress(OSError, ValueError):
        if folder := (_within(wiki, path) if path else wiki):
            with os.scandir(folder) as found:
                shown = [each for each in found if _is_open(each.name) and each.name.isprintable()]
            folders = sorted(f"{each.name}/" for each in shown if each.is_dir(follow_symlinks=False))
            return folders + sorted(
                e.name for e in shown if e.name.endswith(".md") and e.is_file(follow_symlinks=False)
            )
    return None


def list_digests(wiki: Path) -> list[str]:
    """Their paths, newest first, without the time that asking git takes."""
    names = [name for name in list_folder(wiki, "digests") or [] if re.fullmatch(r"[\d-]{10,}\.md", name)]
    return [f"digests/{name}" for name in sorted(names, key=lambda name: (name[:10], len(name), name), reverse=True)]


def _within(wiki: Path, path: str) -> Path | None:
    if not all(map(_is_open, path.split("/"))):
        return None
    file = wiki.resolve() / path
    return file if Path(os.path.realpath(file)) == file else None


def _is_open(name: str) -> bool:
    return bool(name) and not name.startswith(".") and "\\" not in name
