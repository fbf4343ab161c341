"""python -m benchmarks.memory [FOLDER] [--config FILE] [--explain]

The snapshot is the demo's home and each person's first month of sessions. After a night, a new `nightwiki mcp` process
is asked for context through the MCP SDK's client. Then come the second month, another night, and another process.
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import anyio
from mcp import Client, StdioServerParameters

from benchmarks.memory.baseline import Transcripts
from benchmarks.memory.people import MONTH, START, load_people
from nightwiki import Memory
from nightwiki.home import Home
from nightwiki.memory.items import count_tokens
from nightwiki.memory.night import update_memory

BUDGET = 1500
PROGRAM = ("-m", "interfaces.cli")
MEASURES = ("persists", "or named", "leaks", "newer", "replaced", "traced")


@dataclass
class Tally:
    explain: bool = False
    hits: Counter = field(default_factory=Counter)
    tokens: list = field(default_factory=list)
    seconds: list = field(default_factory=list)

    async def try_cases(self, person, month, ask):
        """`ask` gives the context, then the quotes of its rules, of what those replaced, and of the work it names."""
        await ask("Get ready")  # a process's first call loads the embedding model
        for case in person.cases:
            if month == 0:
                now, _, named = await self.timed(ask, case.request)
                self.note("persists", case, now, holds(now, case.marker))
                self.note("or named", case, now, holds(now, case.marker) or holds(named, case.marker))
                now, _, _ = await self.timed(ask, case.neighbour)
                self.note("leaks", case, now, holds(now, case.marker))
                continue
            now, old, _ = await self.timed(ask, case.new_request)
            self.note("newer", case, now, newer := holds(now, case.new_marker))
            self.note("replaced", case, now, newer and not holds(now, case.marker))
            self.note("traced", case, now, newer and holds(old, case.marker))

    async def timed(self, ask, request):
        seconds, text, quotes, replaced, named = await ask(request)
        self.tokens.append(count_tokens(text))
        self.seconds.append(seconds)
        return f"{text}\n{quotes}", replaced, named

    def note(self, measure, case, context, hit):
        self.hits[measure] += hit
        if self.explain and hit == (measure == "leaks"):
            print(f"--- {measure}: {case.request}\n[{case.marker}] then [{case.new_marker}]\n{context}\n")


def holds(text, marker):
    return " ".join(marker.casefold().split()) in " ".join(text.casefold().split())


def nightwiki(home, *words):
    subprocess.run([sys.executable, *PROGRAM, *words, "--home", str(home)], check=True, capture_output=True)


async def through_mcp(home, person, month, tally):
    arguments = [*PROGRAM, "mcp", "--home", str(home), "--user", person.name]
    async with Client(StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))) as client:

        async def call(tool, **given):
            result = await client.call_tool(tool, given)
            assert not result.is_error, result.content[0].text
            return result.content[0].text

        async def evidence(names):
            stories = [(await call("read", key=name)).partition("It replaced:") for name in names]
            return "\n".join(story[0] for story in stories), rule_ids("\n".join(story[2] for story in stories))

        async def ask(request):
            began = time.perf_counter()
            text = await call("context", task=request, budget=BUDGET)
            seconds = time.perf_counter() - began
            quotes, earlier = await evidence(rule_ids(text))
            skills = [await call("read", key=key) for key in re.findall(r"^- \[(skills/\S+)\]", text, re.MULTILINE)]
            named, _ = await evidence(rule_ids("\n".join(skills)))
            return seconds, text, quotes, (await evidence(earlier))[0], named

        await tally.try_cases(person, month, ask)


def rule_ids(text):
    return re.findall(r"^- \[(M\w+)\]", text, re.MULTILINE)


async def through_transcripts(person, month, tally, most):
    transcripts = Transcripts([session for past in range(month + 1) for session in person.sessions(past)])

    async def ask(request):
        began = time.perf_counter()
        text = transcripts.context(request, most, BUDGET)
        return time.perf_counter() - began, text, "", "", ""

    await tally.try_cases(person, month, ask)


async def run(people, home, config, explain):
    tallies = {name: Tally() for name in ("memory off", "transcripts, best 1", "transcripts, best 3")}
    tallies["memory on"] = Tally(explain)
    nightwiki(home, "demo")
    if config:
        with (home / "nightwiki.toml").open("a", encoding="utf-8") as file:
            file.write(f"\n{config.read_text(encoding='utf-8')}")
    for month in (0, 1):
        for person in people:
            memory = Memory(home, user=person.name)
            for number, (at, messages) in enumerate(person.sessions(month)):
                memory.record_session(messages, id=f"{month}-{number}", at=at)
        # Only memory's part of the night, so that another reader need not read the demo again.
        outcome = await anyio.to_thread.run_sync(update_memory, Home.open(home), (START + (month + 1) * MONTH).date())
        assert not outcome.left, outcome.failures
        for person in people:
            await through_mcp(home, person, month, tallies["memory on"])
            nightwiki(home, "memory", "--off", "--user", person.name)
            await through_mcp(home, person, month, tallies["memory off"])
            nightwiki(home, "memory", "--on", "--user", person.name)
            for most in (1, 3):
                await through_transcripts(person, month, tallies[f"transcripts, best {most}"], most)
    return tallies


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path(__file__).parent / "cases_held_out")
    parser.add_argument("--config", type=Path, help="TOML to add to the home's, such as a [model] table")
    parser.add_argument("--explain", action="store_true", help="print each miss; not for the held-out cases")
    given = parser.parse_args()
    people = load_people(given.folder)
    with tempfile.TemporaryDirectory() as folder:
        tallies = anyio.run(run, people, Path(folder) / "home", given.config, given.explain)
    sessions = sum(len(person.sessions(month)) for person in people for month in (0, 1))
    print(f"{sum(len(person.cases) for person in people)} cases, {len(people)} people, {sessions} sessions")
    print(f"{'':22}{''.join(f'{name:>10}' for name in MEASURES)}  median tokens  median ms  p95 ms")
    for name, tally in tallies.items():
        hits = "".join(f"{tally.hits[measure]:>10}" for measure in MEASURES)
        middle, slow = statistics.median(tally.seconds), statistics.quantiles(tally.seconds, n=20)[-1]
        print(f"{name:22}{hits}{statistics.median(tally.tokens):>15.0f}{1000 * middle:>11.0f}{1000 * slow:>8.0f}")


if __name__ == "__main__":
    main()
