"""Calling the program in this process, as its script does."""

import io
import json
import logging
import sys
import warnings
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass

import pytest

from interfaces.cli.main import main


@dataclass
class Called:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


def call(home, *words):
    out, err = io.StringIO(), io.StringIO()
    with pytest.MonkeyPatch.context() as patch, warnings.catch_warnings(), redirect_stdout(out), redirect_stderr(err):
        patch.setattr(sys, "argv", ["nightwiki", *map(str, words), *(["--home", str(home)] if home else [])])
        patch.setattr(logging.root, "handlers", list(logging.root.handlers))
        with pytest.raises(SystemExit) as stopped:
            main()
    return Called(stopped.value.code or 0, out.getvalue(), err.getvalue())


def write_records(path, *records):
    defaults = {"source": "chat", "kind": "message", "at": "2026-05-04T10:00:00Z", "author": "Ana Ruiz"}
    path.write_text("".join(json.dumps(defaults | record) + "\n" for record in records))
    return path
