"""How long the web view's pages take: `python benchmarks/web.py HOME`. It changes nothing in the home.

One request at a time over loopback, for pages drawn at random. No rendered page is kept between requests. The CPU time
is that of this whole process, so it includes the client's.
"""

import argparse
import gc
import math
import os
import random
import threading
import time
from urllib.parse import urlencode

import httpx
import sqlalchemy as sa

from interfaces.web.addresses import entry_url, page_url, record_url
from interfaces.web.markup.wiki import page_html
from interfaces.web.serving import listen, server_for
from interfaces.web.views.conflicts import PER_PAGE
from interfaces.web.visitors import Door
from nightwiki.home import Home
from nightwiki.ledger import schema
from nightwiki.ledger.facts import last_sequence, load_facts
from wiki_repo.git.repository import Repository

TARGET_MS = 200


def addresses(home, count):
    draw = random.Random(1)

    def some(items):
        return draw.choices(sorted(items), k=count) if items else []

    with home.ledger.read() as connection:
        ids = some(connection.scalars(sa.select(schema.facts.c.id)).all())
        conflicts = connection.scalars(sa.select(schema.conflicts.c.id).where(schema.conflicts.c.open)).all()
        facts, last = list(map(load_facts(connection, ids).get, ids)), last_sequence(connection)
    pages, cited = Repository(home.wiki).pages(), [fact.citations[0] for fact in facts if fact.status != "withdrawn"]
    return {
        "today": ["/"] * count,
        "inbox": [f"/conflicts?page={page}" for page in some(range(1, len(conflicts) // PER_PAGE + 2))],
        "conflict": list(map(entry_url, some(conflicts))),
        "fact": list(map(entry_url, ids)),
        "record": [record_url(citation.record, citation.quote) for citation in cited],
        "search": [f"/search?{urlencode({'q': f'{fact.subject} {fact.question}'})}" for fact in facts],
        **{
            start: list(map(page_url, some([page for page in pages if page.startswith(start)])))
            for start in ("index.md", "knowledge/", "notes/", "conflicts", "digests/")
        },
        "changes": [f"/changes?until={until}" for until in some(range(1, last + 1))],
        "sources": ["/sources"] * count,
        "memory": ["/memory"] * count,
    }


def timed(client, address):
    page_html.cache_clear()
    wall, cpu = time.perf_counter(), time.process_time()
    client.get(address).raise_for_status()
    return 1000 * (time.perf_counter() - wall), 1000 * (time.process_time() - cpu)


def report(label, timings):
    figures = [
        sorted(column)[math.ceil(share * len(column)) - 1]
        for column in zip(*timings, strict=True)
        for share in (0.5, 0.95)
    ]
    verdict = "" if figures[1] < TARGET_MS else "  missed"
    print(f"{label:<12}{len(timings):6}{''.join(f'{figure:10.0f}' for figure in figures)}{verdict}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home")
    parser.add_argument("--requests", type=int, default=40, help="for each kind of page")
    given = parser.parse_args()
    home, listener = Home.open(given.home), listen("127.0.0.1", 0)
    kinds = {kind: each for kind, each in addresses(home, given.requests).items() if each}
    server = server_for(Door(home, "127.0.0.1", "benchmark", user_is_given=True))
    gc.set_threshold(50_000)  # these two as in `nightwiki serve`
    gc.freeze()
    thread = threading.Thread(target=server.run, args=([listener],))
    thread.start()
    everything = []
    print(f"{'ms':<12}{'pages':>6}{'wall p50':>10}{'wall p95':>10}{'CPU p50':>10}{'CPU p95':>10}")
    try:
        with httpx.Client(
            base_url=f"http://127.0.0.1:{listener.getsockname()[1]}", timeout=300, trust_env=False
        ) as client:
            for kind, each in kinds.items():
                timed(client, each[-1])  # compiles its template, or loads the model
                timings = [timed(client, address) for address in each]
                report(kind, timings)
                everything += timings
    finally:
        server.should_exit = True
        thread.join()
    report("all", everything)
    print(f"Load average {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
