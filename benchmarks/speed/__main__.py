"""Measure nightwiki through its command line, on a seeded workspace. docs/performance.md gives the method."""

import argparse
import json
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

from benchmarks.speed.extremes import EXTREMES
from benchmarks.speed.measuring import import_records, median, night_after, nightwiki, note, python, ratio, report
from benchmarks.speed.workspace import RECORDS_A_DAY, Workspace

QUESTIONS = 200


def probe(name, *words):
    timing = python("-m", "benchmarks.speed.probes", name, *words)
    return timing, json.loads(timing.output)


def first_night(home, records, sample):
    nightwiki(home, "init")
    stored = import_records(home, records)
    report("import", stored, f"{len(records) / stored.wall:,.0f} records/s (CPU {len(records) / stored.cpu:,.0f})")
    # Before and after, and the faster counts: a shared machine's speed drifts.
    before = embedding_alone(home, sample)
    night = report("first night", nightwiki(home, "run", "--night", night_after(records)))
    alone = min(before, embedding_alone(home, sample), key=lambda timing: timing.wall)
    note("first night", ratio(night, alone, "embedding"))
    return night


def embedding_alone(home, sample):
    timing, found = probe("embedding", home, sample or 10**9)
    alone = replace(timing, wall=found["wall"], cpu=found["cpu"])
    return report("embedding alone", alone, f"{found['sentences']:,} sentences, timed on {found['sample']:,}")


def later_night(home, records):
    import_records(home, records)
    night = nightwiki(home, "run", "--night", night_after(records))
    pages = "{rendered:,} of {files:,} files rendered".format(**probe("rendered", home)[1])
    return report(f"night of {len(records):,} records", night, pages)


def quiet_night(home, night):
    def head():
        return subprocess.check_output(["git", "-C", home / "wiki", "rev-parse", "HEAD"])

    before = head()
    models = probe("loaded_by_a_night", home, night)[1]
    empty = report("empty Dagster job", median(lambda: probe("empty_job")[0]))
    quiet = median(lambda: nightwiki(home, "run", "--night", night))
    found = f"models loaded: {models or 'none'}, commit: {'none' if head() == before else 'YES'}"
    report("quiet night", quiet, f"{ratio(quiet, empty, 'empty job')}, {found}")


def reading(home, questions):
    imports = report("import sqlalchemy, pydantic", median(lambda: python("-c", "import sqlalchemy, pydantic")))
    count = len(json.loads(nightwiki(home, "conflicts", "--json").output))
    for words in (["conflicts"], ["conflicts", "--json"], ["why", "F1"], ["run", "--help"]):
        timing = median(lambda words=words: nightwiki(home, *words))
        listed = f", {count:,} open" if words[0] == "conflicts" else ""
        report(" ".join(words), timing, ratio(timing, imports, "imports") + listed)
    timing = median(lambda: python("-m", "interfaces.cli", "--help"))
    report("--help", timing, ratio(timing, imports, "imports"))
    report(f"{len(questions) - 1} searches", *probe("searching", home, *questions))


def measure_sizes(folder, options):
    firsts, laters = {}, {}
    for size in options.sizes:
        print(f"{size:,} records", flush=True)
        workspace, home = Workspace(options.seed), folder / f"home-{size}"
        firsts[size] = first_night(home, workspace.take(size), options.sample)
        compare("first night", firsts)
        records = workspace.take(RECORDS_A_DAY)
        print(f"With that history (ledger: {(home / 'ledger.db').stat().st_size >> 20} MB)", flush=True)
        laters[size] = later_night(home, records)
        compare("later night", laters)
        quiet_night(home, night_after(records))
        reading(home, [workspace.question() for _ in range(QUESTIONS + 1)])


def compare(label, timings):
    """The latest size with the first."""
    least, *others = timings
    if others:
        note(label, ratio(timings[others[-1]], timings[least], f"that on {least:,}"))


def measure_extremes(folder, options):
    for name, make in EXTREMES.items():
        for share in options.extremes if options.only is None or options.only in name else ():
            print(f"A {name}, at {share:.0%} of that size", flush=True)
            home = folder / f"{make.__name__}-{round(share * 1000)}"
            nightwiki(home, "init")
            for label, records in zip(("first night", "one more"), make(options.seed, share), strict=True):
                import_records(home, records)
                report(label, nightwiki(home, "run", "--night", night_after(records)))


def main():
    parser = argparse.ArgumentParser("python -m benchmarks.speed", description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="*", default=[20_000, 200_000], help="records of history")
    parser.add_argument("--extremes", type=float, nargs="*", default=[0.25, 1], help="shares of their full size")
    parser.add_argument("--only", choices=["thread", "page", "topic"], help="measure only this extreme")
    parser.add_argument("--sample", type=int, help="time the embedding of only this many sentences, and scale it")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the homes")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if options.keep:
            options.keep.mkdir(parents=True)
        folder = (options.keep or Path(scratch)).resolve()
        measure_sizes(folder, options)
        measure_extremes(folder, options)


if __name__ == "__main__":
    main()
