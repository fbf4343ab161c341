"""One night and its morning in a process of their own, which a fault strikes at a chosen point."""

import multiprocessing
import os
import resource
import signal
import sys
import threading
import traceback
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import sqlalchemy as sa

from assets.delivering import deliver
from assets.plain_errors import plain_error
from connectors.importer import ImportOptions
from connectors.importing import import_paths
from nightwiki.home import Home
from orchestration.running import run_night
from tests.connectors.standin import NO_WAITING

KINDS = ("statement", "commit", "git", "file", "slack", "dagster")
"""What is counted: the ledger's statements and commits, git calls, file writes, requests, Dagster's statements."""
PRELOADED = [
    __name__,
    "connectors.slack.source",
    "connectors.slack.delivery.outbox",
    "dagster._core.executor.multiprocess",
    "nightwiki.reading.local.reader",
    "nightwiki.updating.grouping",
    "nightwiki.updating.reading",
    "onnxruntime",
    "orchestration.postgres",
    "huggingface_hub.file_download",
]
"""Imported once, by the server that every child is forked from."""
_PROCESSES = multiprocessing.get_context("forkserver")
_PROCESSES.set_forkserver_preload(PRELOADED)


@dataclass(frozen=True)
class Point:
    kind: str
    number: int


@dataclass
class Ended:
    counts: Counter = field(default_factory=Counter)
    failures: list = field(default_factory=list)
    """What the command line would say."""
    struck: bool = False
    killed: bool = False


@dataclass(frozen=True)
class Kill:
    delay: float = 0
    """With one, it lands inside whatever follows the point, git included."""

    def __call__(self):
        killing = threading.Timer(self.delay, os.killpg, (0, signal.SIGKILL))
        killing.start()
        if not self.delay:
            killing.join()


def refuse_writes():
    """Like a full disk, without needing one."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))


@dataclass(frozen=True)
class FillDisk:
    ballast: Path

    def __call__(self):
        with suppress(OSError), self.ballast.open("wb", buffering=0) as file:
            while True:
                file.write(bytes(4096))


def run_apart(home, records, day, point=None, fault=None):
    ours, theirs = _PROCESSES.Pipe()
    process = _PROCESSES.Process(target=_night, args=(home, records, day, point, fault, theirs))
    process.start()
    theirs.close()
    try:
        assert ours.poll(900), "the night hangs"
        return ours.recv()
    except EOFError:
        process.join()
        assert process.exitcode == -signal.SIGKILL
        return Ended(struck=True, killed=True)
    finally:
        process.kill()
        process.join()


def _night(path, records, day, point, fault, pipe):
    os.setsid()
    ended, home = Ended(), Home.open(path)

    def reach(kind):
        ended.counts[kind] += 1
        if Point(kind, ended.counts[kind]) == point:
            ended.struck = True
            fault()

    try:
        _count(home, reach)
        import_paths(home, [records], ImportOptions(home.settings))
        failures = run_night(home, day).failures
        ended.failures += [failure.reason for failure in failures]
        if all("not pushed" in failure.reason for failure in failures):
            ended.failures += deliver(home, retry=NO_WAITING).faults
    except Exception as error:
        ended.failures.append(str(plain_error(error) or f"a bug in nightwiki: {traceback.format_exc()}"))
    pipe.send(ended)


def _count(home, reach):
    ledger = home.ledger.engine

    def audit(event, details):
        if event == "subprocess.Popen":
            reach("git")
        elif event == "socket.connect":
            reach("slack")
        elif event in ("os.rename", "os.remove") or (event == "open" and details[2] & os.O_WRONLY):
            reach("file")

    def before_statement(connection, *_):
        reach("statement" if connection.engine is ledger else "dagster")

    sys.addaudithook(audit)
    sa.event.listen(ledger, "commit", lambda _: reach("commit"))
    sa.event.listen(sa.Engine, "before_cursor_execute", before_statement)
