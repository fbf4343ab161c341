"""Commands that are offered for pasting, spelled so that they work in the shell that called this one."""

import shlex
import shutil
import sys
from pathlib import Path

from nightwiki.home import home_path

PROGRAM = "nightwiki"


def suggested(command: str, home: Path | None, *, anywhere: bool = False) -> str:
    """With `anywhere` it has full paths, for a program that starts it from another folder and with its own PATH."""
    if anywhere:
        return f"{_program(in_full=True)} {command} --home {shlex.quote(str(home_path(home)))}"
    where = "" if home_path(home) == home_path() else f" --home {shlex.quote(str(home))}"
    return f"{_program(in_full=False)} {command}{where}"


def _program(*, in_full: bool) -> str:
    """By its path, unless its name alone finds it: `make demo` activates no environment."""
    called, found = Path(sys.argv[0]), shutil.which(PROGRAM)
    if called.name == "__main__.py":
        return f"{shlex.quote(sys.executable)} -m interfaces.cli"
    if called.stem != PROGRAM:  # another program has called this one's code
        return PROGRAM
    if in_full:
        return shlex.quote(str(called.absolute()))
    return PROGRAM if found and Path(found).resolve() == called.resolve() else shlex.quote(sys.argv[0])
