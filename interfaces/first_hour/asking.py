"""Questions at the terminal. Ctrl-C and the end of input raise `typer.Abort`."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import typer
from dotenv import dotenv_values

from interfaces.cli.terminal import say
from nightwiki.errors import NightwikiError, UsageError

T = TypeVar("T")
_SECRET = re.compile(r"[^\s'\"\\]+", re.ASCII)


def ask(question: str, read: Callable[[str], T], default: str = "", *, hidden: bool = False) -> T:
    """Asks again for as long as `read` refuses the answer."""
    while True:
        answer = typer.prompt(question, default=default, show_default=bool(default), hide_input=hidden)
        try:
            return read(answer.strip())
        except NightwikiError as error:
            warn(str(error))


def warn(text: str) -> None:
    say((f"  {text}", "yellow"))


def step(title: str) -> None:
    say()
    say((title, "bold"))


class Secrets:
    """Those that are set already, and those that are typed. An existing `.env` is never changed."""

    def __init__(self, folder: Path) -> None:
        self._file = folder / ".env"
        try:
            stored = dotenv_values(self._file, encoding="utf-8-sig", interpolate=False)
        except UnicodeDecodeError:
            raise UsageError(f"{self._file} must be saved as UTF-8.") from None
        self._known = {name: value for pairs in (stored, os.environ) for name, value in pairs.items() if value}
        self.typed: dict[str, str] = {}

    def obtain(self, name: str, check: Callable[[str], T]) -> T | None:
        """What `check` makes of the secret. None if there is none that passes."""
        if name in self._known:
            say(f"Using the {name} that is already set.")
            try:
                return check(self._known[name].strip())
            except NightwikiError as error:
                warn(str(error))
                return None
        if os.path.lexists(self._file):
            warn(f"{self._file} exists, and is left as it is. Add {name} to it yourself.")
            return None

        def read(secret: str) -> T | None:
            if not secret:
                return None
            if not (secret.isascii() and secret.isprintable() and _SECRET.fullmatch(secret)):
                raise UsageError("That has a space or another character that no token has. Paste it again.")
            checked = check(secret)
            self.typed[name] = secret
            return checked

        return ask(f"{name} (hidden; Enter skips it)", read, hidden=True)
