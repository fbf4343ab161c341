"""What the commands that give a ruling share: who rules, and showing and publishing what it did."""

import getpass
import subprocess
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from interfaces.cli.terminal import complain, say
from interfaces.cli.wording import CONFLICT_KINDS
from nightwiki.errors import UsageError
from nightwiki.home import Home
from nightwiki.ledger.nights import last_night
from nightwiki.model.change import Change

if TYPE_CHECKING:
    from nightwiki.rulings import By, Ruling

ByOption = Annotated[
    str | None, typer.Option("--by", metavar="NAME", help="Whom to cite. Default: git's user.name, else your login.")
]


def ruler(name: str | None) -> "By":
    from nightwiki.rulings import By

    if name is None:
        with suppress(OSError):
            name = subprocess.run(["git", "config", "user.name"], capture_output=True, text=True).stdout.strip()
        with suppress(OSError, KeyError):
            name = name or getpass.getuser()
    if not name:
        raise UsageError("Say who you are with --by NAME: a correction is cited with its author.")
    return By(name)


def announce(home: Home, ruling: "Ruling") -> None:
    correction = ruling.correction
    if correction.undone:
        say((correction.id, "bold"), f" {'was already' if ruling.repeated else 'is'} undone: {correction.words}")
    else:
        say((correction.id, "bold"), f"  {correction.words}")
    for change in ruling.changes:
        say(f"  {_effect(change)}")
    if correction.about == "person":
        say("  The next run reads the records that name them again.")
    if not correction.undone:
        say((f"To take it back: nightwiki undo {correction.id}", "dim"))
    if correction.about != "digest":
        publish(home)


def publish(home: Home) -> None:
    from wiki_repo.publishing import publish_wiki

    with home.ledger.read() as connection:
        night = last_night(connection)
    if night and (error := publish_wiki(home, night).push_error):
        complain(error)
        raise typer.Exit(1)


def _effect(change: Change) -> str:
    if conflict := change.conflict:
        if change.kind == "closed":
            return f"{conflict.id} is closed"
        old = [f"{side.citations[0].place} still says {side.value.text}" for side in conflict.sides if side.outdated]
        return f"{conflict.id} is {CONFLICT_KINDS[conflict.kind].lower()}: {'; '.join(old) or change.fact.value}"
    state = change.fact.value if change.fact.work and change.kind != "withdrawn" else change.fact.status
    return f"{change.fact.id} is {state}: {change.fact.statement}"
