"""Dagster's UI and daemon, as child processes on loopback."""

import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from nightwiki.errors import NightwikiError
from nightwiki.home import Home
from orchestration.instance import dagster_home

HOST = "127.0.0.1"
STARTING_SECONDS = 300
STOPPING_SECONDS = 30


@dataclass(frozen=True)
class Services:
    process: subprocess.Popen[bytes]
    port: int
    log: Path

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.port}"

    def wait_until_ready(self) -> None:
        deadline = time.monotonic() + STARTING_SECONDS
        while not _is_listening(self.port):
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise NightwikiError(f"Dagster did not start. Its log is {self.log}")
            time.sleep(0.2)

    def wait(self) -> None:
        """Until an interrupt. They never stop of their own accord, unless something is wrong."""
        self.process.wait()
        raise NightwikiError(f"Dagster has stopped. Its log is {self.log}")


@contextmanager
def services(home: Home, port: int) -> Iterator[Services]:
    folder = dagster_home(home)
    lock = FileLock(folder / "up.lock", blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise NightwikiError("`nightwiki up` is already running for this home.") from None
    try:
        if _is_listening(port):
            raise NightwikiError(f"Port {port} is in use. Choose another with --port.")
        running = _start(home, folder, port)
        try:
            yield running
        finally:
            _stop(running.process)
    finally:
        lock.release()


def _start(home: Home, folder: Path, port: int) -> Services:
    command = ["dev", "--workspace", "workspace.yaml", "--host", HOST, "--port", str(port), "--log-level", "warning"]
    with (log := folder / "up.log").open("ab") as output:
        process = subprocess.Popen(
            [sys.executable, "-m", "dagster", *command],
            cwd=folder,
            env=os.environ | {"DAGSTER_HOME": str(folder), "NIGHTWIKI_HOME": str(home.path)},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,  # so that Ctrl-C reaches only us, and they are stopped in order
        )
    return Services(process, port, log)


def _stop(process: subprocess.Popen[bytes]) -> None:
    try:
        process.send_signal(signal.SIGINT)
        with suppress(subprocess.TimeoutExpired):
            process.wait(STOPPING_SECONDS)
        # Runs outlive the services. Told to end, each notes that in Dagster, and its work stays waiting.
        deadline, order = time.monotonic() + STOPPING_SECONDS, int(signal.SIGTERM)
        while _signal_group(process, order) and time.monotonic() < deadline:
            order = 0
            time.sleep(0.2)
    finally:
        _signal_group(process, signal.SIGKILL)
        process.wait()


def _signal_group(process: subprocess.Popen[bytes], order: int) -> bool:
    """Whether any process was left to receive it."""
    process.poll()
    try:
        os.killpg(process.pid, order)
    except (ProcessLookupError, PermissionError):
        return False
    return True


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        probe.settimeout(2)
        return probe.connect_ex((HOST, port)) == 0
