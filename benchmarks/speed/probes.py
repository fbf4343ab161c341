"""What the command line cannot measure. Each runs in a process of its own and prints JSON."""

import json
import random
import sys
import time
from pathlib import Path


def embedding(home, most):
    """Embed the home's distinct sentences alone. Where there are more than `most`, a sample is scaled up."""
    from nightwiki.home import Home
    from nightwiki.ledger.schema import versions
    from nightwiki.model.passage import Part
    from nightwiki.model.record import Record
    from nightwiki.reading.embedding import Embedder
    from nightwiki.reading.local.segments import split_part
    from nightwiki.reading.local.words import plain

    with Home.open(home).ledger.read() as connection:
        records = (Record.model_validate_json(row.content) for row in connection.execute(versions.select()))
        parts = (Part(r.key, r.kind, r.author, r.at, r.text) for r in records if not r.bot)
        texts = {plain(s.text) for part in parts for s in split_part(0, part, "") if s.form == "sentence"}
    sample = random.Random(0).sample(sorted(texts), min(len(texts), int(most)))
    embedder = Embedder()
    embedder.embed(["The model is loaded before the clock starts."])
    wall, cpu, scale = time.perf_counter(), time.process_time(), len(texts) / len(sample)
    for start in range(0, len(sample), 1000):
        embedder.embed(sample[start : start + 1000])
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    return {"sentences": len(texts), "sample": len(sample), "wall": wall * scale, "cpu": cpu * scale}


def searching(home, *questions):
    """The first question loads the model and the vectors, and is not counted."""
    from nightwiki.home import Home
    from nightwiki.queries.search import search

    opened, walls, cpus = Home.open(home), [], []
    search(opened, questions[0])
    for question in questions[1:]:
        wall, cpu = time.perf_counter(), time.process_time()
        if not search(opened, question):
            sys.exit(f"Nothing was found for: {question}")
        walls.append(time.perf_counter() - wall)
        cpus.append(time.process_time() - cpu)
    return {
        f"{name} p{share} ms": round(sorted(times)[len(times) * share // 100] * 1000, 1)
        for name, times in (("wall", walls), ("CPU", cpus))
        for share in (50, 95)
    }


def loaded_by_a_night(home, night):
    import runpy
    from contextlib import redirect_stdout, suppress

    sys.argv = ["nightwiki", "run", "--night", night, "--home", home]
    with redirect_stdout(sys.stderr), suppress(SystemExit):
        runpy.run_module("interfaces.cli", run_name="__main__")
    return sorted({"onnxruntime", "tokenizers", "pydantic_ai"} & sys.modules.keys())


def rendered(home):
    """How many files the last night rendered, and how many the wiki has."""
    import dagster as dg

    from nightwiki.home import Home
    from orchestration.instance import open_instance

    with open_instance(Home.open(home)) as instance:
        event = instance.get_latest_materialization_event(dg.AssetKey("staged_wiki"))
    files = sum(1 for _ in (Path(home) / "wiki").rglob("*.md"))
    return {"rendered": event.asset_materialization.metadata["rendered"].value, "files": files}


def empty_job():
    import dagster as dg

    @dg.op
    def nothing():
        pass

    @dg.job
    def empty():
        nothing()

    return empty.execute_in_process({"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}).success


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
