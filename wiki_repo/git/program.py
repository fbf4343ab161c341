"""Running `git` so that no configuration, hook or variable of the user's changes what it does."""

import os
import re
import subprocess
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from nightwiki.errors import NightwikiError

NETWORK_SECONDS = 300
OLDEST_GIT = (2, 32)
"""The first to know `GIT_CONFIG_GLOBAL`, which keeps the user's configuration out."""
_FIXED = {
    "core.hooksPath": os.devnull,
    "core.excludesFile": os.devnull,
    "core.attributesFile": os.devnull,
    "core.autocrlf": "false",
    "core.fsmonitor": "false",
    "commit.gpgSign": "false",
    "push.gpgSign": "false",
    "push.followTags": "false",
    "merge.verifySignatures": "false",
    "log.showSignature": "false",
    "gc.autoDetach": "false",
    "maintenance.autoDetach": "false",
}
_HOW_TO_CONNECT = ("GIT_SSH", "GIT_ASKPASS", "GIT_SSL_", "GIT_PROXY_", "GIT_HTTP_", "GIT_CONFIG_", "GIT_EXEC_PATH")


class GitError(NightwikiError):
    pass


def is_too_old(version: str) -> bool:
    """Of what `git --version` prints."""
    found = re.search(r"(\d+)\.(\d+)", version)
    return found is not None and (int(found[1]), int(found[2])) < OLDEST_GIT


@dataclass(frozen=True, slots=True)
class Git:
    folder: Path

    def __call__(self, *arguments: str, feed: Iterable[str] = (), **variables: str) -> str:
        """`feed` goes to standard input, with a NUL after each item."""
        data = b"".join(os.fsencode(item) + b"\0" for item in feed)
        return os.fsdecode(self.raw(*arguments, data=data, variables=variables)).removesuffix("\n")

    def names(self, *arguments: str, **variables: str) -> list[str]:
        """For a command that is given `-z`."""
        return self(*arguments, **variables).split("\0")[:-1]

    def maybe(self, *arguments: str) -> str | None:
        """For a question to which git says no by failing."""
        try:
            return self(*arguments)
        except GitError:
            return None

    def raw(self, *arguments: str, data: bytes = b"", variables: Mapping[str, str] | None = None) -> bytes:
        sealed = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        return self._run(arguments, data, sealed | dict(variables or {}), None)

    def online(self, *arguments: str) -> str:
        """Here the user's settings count, since they hold the credentials, keys and proxies."""
        theirs = {name: value for name, value in os.environ.items() if name.startswith(_HOW_TO_CONNECT)}
        return os.fsdecode(self._run(arguments, b"", theirs, NETWORK_SECONDS))

    def _run(self, arguments: tuple[str, ...], data: bytes, variables: dict[str, str], timeout: int | None) -> bytes:
        environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")} | {
            "GIT_DIR": str(self.folder / ".git"),
            "GIT_WORK_TREE": str(self.folder),
            "GIT_LITERAL_PATHSPECS": "1",
            "GIT_OPTIONAL_LOCKS": "0",
            "GIT_TERMINAL_PROMPT": "0",
            "LC_ALL": "C",
        }
        for role in ("AUTHOR", "COMMITTER"):
            environment |= {f"GIT_{role}_NAME": "nightwiki", f"GIT_{role}_EMAIL": "nightwiki@localhost"}
        options = [part for name, value in _FIXED.items() for part in ("-c", f"{name}={value}")]
        try:
            done = subprocess.run(
                ["git", *options, *arguments],
                cwd=self.folder,
                env=environment | variables,
                input=data,
                capture_output=True,
                timeout=timeout,
                start_new_session=timeout is not None,  # with no terminal, ssh cannot wait for an answer
            )
        except FileNotFoundError:
            raise NightwikiError("The wiki needs the `git` program, which is not on the PATH.") from None
        except subprocess.TimeoutExpired:
            raise GitError(f"git {arguments[0]} got no answer in {timeout} seconds") from None
        if done.returncode:
            lines = (done.stderr or done.stdout).decode(errors="replace").splitlines()
            said = " ".join(line.strip() for line in lines if line.strip() and not line.startswith("hint:"))
            raise GitError(f"git {arguments[0]} failed: {said}")
        return done.stdout
