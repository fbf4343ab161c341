"""The options that several commands take."""

from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Annotated

import typer

HomeOption = Annotated[
    Path | None,
    typer.Option("--home", metavar="DIR", help="The home. Default: $NIGHTWIKI_HOME, else the current folder."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print only JSON.")]


def day(text: str) -> date:
    with suppress(ValueError):
        if 1900 <= (parsed := date.fromisoformat(text)).year <= 2999:
            return parsed
    raise typer.BadParameter(f"{text!r} is not a day. Write it like 2026-03-05.")
