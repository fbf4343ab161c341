"""Timing one process, and the files and commands that the benchmark gives it."""

import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from datetime import datetime, timedelta


@dataclass(frozen=True)
class Timing:
    wall: float
    cpu: float
    """Seconds, with those of its children."""
    megabytes: int
    load: float
    """The machine's one-minute load average when it ended."""
    output: str = ""

    def __str__(self):
        return f"{self.wall:8.2f} s wall {self.cpu:8.2f} s CPU {self.megabytes:5} MB  load {self.load:4.1f}"


def python(*words):
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen([sys.executable, *map(str, words)], stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            sys.exit(f"{errors.read()[-3000:]}\n{words} exited with {process.returncode}")
        megabytes = usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10)
        return Timing(wall, usage.ru_utime + usage.ru_stime, megabytes, os.getloadavg()[0], output.read())


def nightwiki(home, *words):
    return python("-m", "interfaces.cli", *words, "--home", home)


def median(measure, times=3):
    return sorted((measure() for _ in range(times)), key=lambda timing: timing.wall)[times // 2]


def report(label, timing, remark=""):
    print(f"  {label:<26}{timing}  {remark}".rstrip(), flush=True)
    return timing


def note(label, remark):
    print(f"  {label:<26}{remark}", flush=True)


def ratio(timing, other, name):
    return f"{timing.wall / other.wall:.2f} × {name} (CPU {timing.cpu / other.cpu:.2f} ×)"


def import_records(home, records):
    file = home.with_suffix(".jsonl")
    file.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    timing = nightwiki(home, "import", file)
    file.unlink()
    return timing


def night_after(records):
    return datetime.fromisoformat(records[-1]["at"]).date() + timedelta(days=1)
