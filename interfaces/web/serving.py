"""Running the application under uvicorn."""

import gc
import logging
import socket
import threading
from contextlib import suppress

import uvicorn

from interfaces.web.app import create_app
from interfaces.web.visitors import Door
from nightwiki.errors import NightwikiError, UsageError
from nightwiki.home import Home
from nightwiki.queries.search import search


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        reason = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise UsageError(f"Cannot listen on {host}, port {port}: {reason}. Choose with --host and --port.") from None


def server_for(door: Door) -> uvicorn.Server:
    config = uvicorn.Config(
        create_app(door),
        ws="none",
        proxy_headers=False,  # the peer's own address decides whether it is a trusted proxy
        access_log=False,  # addresses hold searches and quotes
        log_config=None,
        server_header=False,
        timeout_graceful_shutdown=5,
    )
    return uvicorn.Server(config)


def serve_until_stopped(door: Door, listener: socket.socket) -> None:
    faults = logging.StreamHandler()
    faults.setLevel(logging.ERROR)
    for name in ("uvicorn.error", "interfaces.web"):
        logging.getLogger(name).addHandler(faults)
    # Not a daemon: the embedding library aborts a process that exits while it is at work.
    threading.Thread(target=_warm_up, args=(door.home,)).start()
    server = server_for(door)
    gc.freeze()  # or a page would now and then wait while all that was imported is searched for cycles
    with suppress(KeyboardInterrupt):
        server.run([listener])


def _warm_up(home: Home) -> None:
    """The first search loads the model and the vectors. If that fails, a visitor's search will say why."""
    with suppress(NightwikiError):
        search(home, "first")
