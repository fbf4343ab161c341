"""`nightwiki up`."""

import signal
import sys
from contextlib import suppress
from typing import Annotated

import typer

from interfaces.cli.options import HomeOption
from interfaces.cli.terminal import progress_bar, say
from nightwiki.home import Home


def up(
    port: Annotated[int, typer.Option(min=1, max=65535, metavar="N", help="The UI's port, on 127.0.0.1.")] = 3000,
    home: HomeOption = None,
) -> None:
    """Start Dagster's UI and daemon, with the schedules on."""
    from connectors.registry import configured_sources
    from orchestration.services import services

    opened = Home.open(home)
    settings = opened.settings
    # What is wrong with these is said here, and not in Dagster's log.
    sources, _ = configured_sources(settings), opened.ledger
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as it is under nohup
        signal.signal(signal.SIGHUP, signal.default_int_handler)
    with suppress(KeyboardInterrupt), services(opened, port) as running:
        with progress_bar("Starting Dagster"):
            running.wait_until_ready()
        say("Dagster is at ", (running.url, "bold"))
        say(f"Nights run at {settings.night.at:%H:%M} {settings.timezone}. Sources: {', '.join(sources) or 'none'}.")
        say("Stop it with Ctrl-C.")
        sys.stdout.flush()
        with suppress(KeyboardInterrupt):
            running.wait()
        with suppress(OSError):  # the terminal may have gone
            say("Stopping, which can take a minute. Another Ctrl-C ends everything at once.")
    say("Stopped.")
