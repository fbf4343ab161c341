"""The options that say whose memory a command is about."""

from typing import Annotated

import typer

from interfaces.cli.ruling import ruler
from nightwiki.errors import UsageError

UserOption = Annotated[
    str | None, typer.Option("--user", metavar="NAME", help="Whose memory. Default: git's user.name, else your login.")
]
AgentOption = Annotated[
    str | None, typer.Option("--agent", metavar="NAME", help="The agent, whose scope all its users share.")
]
ProfileOption = Annotated[
    str | None, typer.Option("--profile", metavar="NAME", help="One of the configuration's [[profiles]].")
]
ShareOption = Annotated[bool, typer.Option("--share", help="Grant the right to write to shared memory.")]


def user_name(given: str | None) -> str:
    try:
        return ruler(given).author
    except UsageError:
        raise UsageError("Say whose memory this is with --user NAME.") from None
