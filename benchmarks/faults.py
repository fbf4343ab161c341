"""Strikes a night with faults, runs it again, and compares all that it leaves with an undisturbed night.

python -m benchmarks.faults [--postgres] [--small-disk DIR]
"""

import argparse
import random
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from itertools import cycle, islice
from pathlib import Path

from tests.connectors.slack.delivery.world import PostingWorld
from tests.postgres import Server
from tests.production.night import KINDS, FillDisk, Kill, refuse_writes
from tests.production.trials import MISHAPS, Trials

SMALL = 256 << 20
Result = tuple[str, str, list[str]]
"""The fault, where it struck, and what went wrong."""


def strike(
    trials: Trials, rng: random.Random, kind: str, fault: Callable[[], None], mend: Callable[[], None] = lambda: None
) -> tuple[str, list[str]]:
    point = trials.point(kind, rng)
    trials.rewind()
    ended = trials.run(point, fault)
    if not ended.struck:
        return f"{kind} {point.number}", ["the fault never struck"]
    mend()
    unexplained = [failure for failure in ended.failures if "a bug in nightwiki" in failure]
    return f"{kind} {point.number} of {trials.counts[kind]}", unexplained + trials.differences()


def all_trials(trials: Trials, options: argparse.Namespace, ballast: Path) -> Iterator[Result]:
    rng = random.Random(options.seed)
    for mishap in MISHAPS:
        trials.rewind()
        mishap(trials)
        yield mishap.__name__.replace("_", " "), "before", trials.differences()
    for kind in islice(cycle(KINDS), options.others):
        if options.small_disk:
            yield "full disk", *strike(trials, rng, kind, FillDisk(ballast), ballast.unlink)
        else:
            yield "writes refused", *strike(trials, rng, kind, refuse_writes)
        if trials.server:
            yield "database crash", *strike(trials, rng, kind, trials.server.stop, trials.server.start)
    for kind in islice(cycle(KINDS), options.kills):
        yield "SIGKILL", *strike(trials, rng, kind, Kill(rng.choice([0, rng.uniform(0, 0.01)])))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", action="store_true", help="keep the ledger and Dagster's runs in PostgreSQL")
    parser.add_argument("--small-disk", type=Path, help="a folder on a file system of under 256 MB, which is filled")
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--others", type=int, default=6, help="how often the disk fills, and the database crashes")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if options.small_disk and shutil.disk_usage(options.small_disk).total > SMALL:
        parser.error(f"{options.small_disk} is on a large file system, which will not be filled")
    tried, recovered = Counter[str](), Counter[str]()
    with (
        tempfile.TemporaryDirectory(dir=options.small_disk) as folder,
        PostingWorld() as world,
        Server() if options.postgres else nullcontext() as server,
    ):
        trials = Trials(Path(folder), world, server)
        print({name: len(trials.expected[name]) for name in ("facts", "conflicts", "changes", "posts")}, flush=True)
        for fault, where, wrong in all_trials(trials, options, Path(folder) / "ballast"):
            tried[fault] += 1
            recovered[fault] += not wrong
            print(f"{fault}, {where}: {'; '.join(wrong) or 'recovered'}", flush=True)
    for fault, count in tried.items():
        print(f"{fault}: {recovered[fault]} of {count} recovered")
    return int(recovered != tried)


if __name__ == "__main__":
    sys.exit(main())
