"""Someone at a real pseudo-terminal."""

import os
import re
import select
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

PATIENCE = 180
SECOND_TRY = 10
CTRL_C = "\x03"
# The terminal becomes the controlling one, so that Ctrl-C is a signal and a hidden prompt reads from it.
_PROGRAM = (
    "import fcntl, signal, termios; fcntl.ioctl(0, termios.TIOCSCTTY, 0);"
    "signal.signal(signal.SIGINT, signal.default_int_handler); from interfaces.cli.main import main; main()"
)
_STYLE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|\x1b\]8;.*?\x1b\\|\r")


class Sitting:
    def __init__(self, *words, **variables):
        self._terminal, theirs = os.openpty()
        self._process = subprocess.Popen(
            [sys.executable, "-c", _PROGRAM, *map(str, words)],
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            cwd=Path(__file__).parents[2],
            env=os.environ | {"HF_HUB_OFFLINE": "1", "TZ": "Europe/Berlin", "TERM": "xterm"} | variables,
            start_new_session=True,
        )
        os.close(theirs)
        self._shown, self._seen = b"", 0

    @property
    def screen(self):
        return _STYLE.sub("", self._shown.decode(errors="replace"))

    def wait_for(self, question):
        while not (found := re.compile(rf"{re.escape(question)}.*: ").search(self.screen, self._seen)):
            assert self._read(), f"It never asked {question!r}:\n{self.screen}"
        self._seen = found.end()

    def answer(self, *pairs):
        for question, typed in pairs:
            self.wait_for(question)
            self.type(typed)

    def type(self, typed):
        os.write(self._terminal, (typed if typed == CTRL_C else f"{typed}\n").encode())
        # Python misses a signal that lands between writing a prompt and reading the answer. A person presses again.
        while typed == CTRL_C and self._read() and self.screen.endswith("^C"):
            if not select.select([self._terminal], [], [], SECOND_TRY)[0]:
                os.write(self._terminal, CTRL_C.encode())
                break

    def finish(self):
        while self._read():
            pass
        return self._process.wait(PATIENCE)

    def _read(self):
        assert select.select([self._terminal], [], [], PATIENCE)[0], f"It hangs:\n{self.screen}"
        with suppress(OSError):  # the program has gone
            self._shown += (more := os.read(self._terminal, 65536))
            return bool(more)
        return False

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self._process.kill()
        self._process.wait()
        os.close(self._terminal)
