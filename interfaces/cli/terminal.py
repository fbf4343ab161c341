"""Writing to the terminal. What people wrote is never taken for markup, and cannot carry an escape sequence."""

import json
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any, TextIO

import typer

from nightwiki.errors import NightwikiError, UsageError
from nightwiki.updating.progress import Listener, listening

if TYPE_CHECKING:
    from rich.console import Console

Piece = str | tuple[str, str]
"""Text, or text and its style."""

# Control characters, and the marks that reverse the direction of what follows.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_BREAKS = re.compile("[\t\n\r\u2028\u2029]+")


def say(*pieces: Piece) -> None:
    """One line, whatever the pieces hold."""
    _write(sys.stdout, pieces)


def complain(message: str) -> None:
    for line in message.splitlines():
        _write(sys.stderr, [(line, "red")])


def confirm_erasure() -> None:
    if not sys.stdin.isatty():
        raise UsageError("Nothing was erased. This cannot be undone, so confirm it with --yes.")
    if not typer.confirm("This cannot be undone. Go on?"):
        raise NightwikiError("Nothing was erased.")


def print_json(items: Iterable[Any]) -> None:
    """An array with one item a line, written as the items come."""
    empty = True
    for item in items:
        sys.stdout.write(("[\n" if empty else ",\n") + json.dumps(item))
        empty = False
    sys.stdout.write("[]\n" if empty else "\n]\n")


@contextmanager
def progress_bar(first: str) -> Iterator[Listener]:
    """One line that follows the work, on standard error and only at a terminal. A total of 0 is not known."""
    if not sys.stderr.isatty():
        yield lambda what, done, total: None
        return
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn())
    with Progress(*columns, console=_console(sys.stderr), transient=True, redirect_stdout=False) as bar:
        task, counted = bar.add_task(first, total=None), False

        def listener(what: str, done: int, total: int) -> None:
            nonlocal task, counted
            if counted and (not total or bar.finished):  # a task can neither lose its total nor start again
                bar.remove_task(task)
                task = bar.add_task(what, total=None)
            counted = bool(total)
            bar.update(task, description=what, completed=done, total=total or None)

        with listening(listener):
            yield listener


def _write(stream: TextIO, pieces: Iterable[Piece]) -> None:
    pairs = ((piece, "") if isinstance(piece, str) else piece for piece in pieces)
    styled = [(_UNPRINTABLE.sub("\ufffd", _BREAKS.sub(" ", text)), style) for text, style in pairs]
    if stream.isatty():
        from rich.text import Text

        _console(stream).print(Text.assemble(*styled), soft_wrap=True)
    else:
        stream.write("".join(text for text, _ in styled) + "\n")


@cache
def _console(stream: TextIO) -> "Console":
    from rich.console import Console

    return Console(file=stream)
