"""The commands, and how errors become messages and exit statuses."""

import gc
import io
import logging
import os
import sys
import warnings
from contextlib import suppress
from importlib import import_module
from typing import Annotated

import typer

from assets.plain_errors import plain_error
from interfaces.cli.terminal import complain
from nightwiki import __version__
from nightwiki.errors import UsageError

COMMANDS = (
    "demo",
    "init",
    "doctor",
    "import_",
    "run",
    "backfill",
    "digest",
    "facts",
    "conflicts",
    "search",
    "why",
    "resolve",
    "correct",
    "merge",
    "split",
    "undo",
    "forget",
    "records",
    "status",
    "verify",
    "rebuild",
    "backup",
    "restore",
    "up",
    "serve",
    "mcp",
    "token",
    "memory",
    "cases",
)
"""In the order of `--help`. Each is a function in the module of the same name under `commands`."""

app = typer.Typer(add_completion=False, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)
for _name in COMMANDS:
    app.command(_name.rstrip("_"))(getattr(import_module(f"interfaces.cli.commands.{_name}"), _name))


def _print_version(asked: bool) -> None:
    if asked:
        print(f"nightwiki {__version__}")
        raise typer.Exit


@app.callback()
def _program(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """A cited team wiki and a morning digest, made each night from the tools that your team works in."""


def main() -> None:
    gc.set_threshold(50_000)  # batches of records hold no cycles, and looking for some every 700 objects is slow
    logging.getLogger().addHandler(logging.NullHandler())  # what libraries log is not meant for our users
    if not sys.warnoptions:
        warnings.simplefilter("ignore")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        try:
            app(prog_name="nightwiki")
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        _drop_output()
        sys.exit(1)
    except Exception as error:
        if (plain := plain_error(error)) is None:
            raise
        complain(str(plain))
        _drop_output()
        sys.exit(2 if isinstance(plain, UsageError) else 1)


def _drop_output() -> None:
    """Python flushes once more as it exits, and would report the same failure again."""
    try:
        sys.stdout.flush()
    except OSError:
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
