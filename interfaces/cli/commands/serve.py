"""`nightwiki serve`."""

import sys
from contextlib import suppress
from typing import Annotated

import typer

from interfaces.cli.options import HomeOption
from interfaces.cli.ruling import ruler
from interfaces.cli.terminal import say
from nightwiki.errors import UsageError
from nightwiki.home import Home
from nightwiki.model.identity import Identity


def serve(
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Where to listen. Any but loopback needs sign-in.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="With 0, any that is free.")] = 8400,
    user: Annotated[
        str | None, typer.Option(metavar="NAME", help="Who you are on loopback. Default: git's user.name.")
    ] = None,
    home: HomeOption = None,
) -> None:
    """Start the web view, with MCP over HTTP."""
    from interfaces.web.app import bracketed
    from interfaces.web.serving import listen, serve_until_stopped
    from interfaces.web.visitors import Door, is_loopback

    opened = Home.open(home)
    _ = opened.ledger  # what is wrong with it is said here, and not on a page
    name = None if user is None else Identity(user).user
    with suppress(UsageError):  # with no name to go by, everyone signs in
        name = name or Identity(ruler(None).author).user
    door = Door(opened, host, name, user_is_given=user is not None)
    if user is not None and door.needs_sign_in:
        raise UsageError("--user is for loopback with no sign-in. With this --host or [web] table, everyone signs in.")
    with listen(host, port) as listener:
        address = f"http://{bracketed(host)}:{listener.getsockname()[1]}/"
        say("The web view is at ", (address, "bold"))
        if not door.needs_sign_in:
            say(f"Rulings are cited as {name}. Only this machine can reach it.")
        elif opened.settings.web.identity_header:
            say("People sign in at the proxy, or with a token from `nightwiki token`.")
        else:
            say("People sign in with a token from `nightwiki token`.")
        if not (is_loopback(host) or opened.settings.web.hosts):
            say("To reach it by a name, list that in `hosts` under [web] in nightwiki.toml.")
        say(f"Agents connect to {address}mcp, with a token from `nightwiki token`.")
        say("Stop it with Ctrl-C.")
        sys.stdout.flush()
        serve_until_stopped(door, listener)
