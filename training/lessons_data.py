"""Reading the examples for the reader of sessions. Files named `*-aside*` are measured on and never trained on."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from nightwiki.lessons.reader import Relation, Wording
from nightwiki.model.session import Session, Turn

DATA = Path(__file__).parent / "data"
NAMES: tuple[Relation, ...] = ("repeats", "replaces", "apart")
Related = tuple[Wording, Wording, Relation]


@dataclass(frozen=True)
class Family:
    """A rule, requests that it fits, and neighbouring requests that it does not."""

    rule: Wording
    fitting: list[str]
    neighbours: list[str]
    is_wide: bool
    """The rule's own words take it beyond its task."""
    is_phrase: bool
    """Its task is a name for a kind of work, not a request."""


@dataclass(frozen=True)
class Story:
    """A session, the lessons in it, a later request that its last lesson fits, and a neighbour that it does not."""

    session: Session
    lessons: list[str]
    later: str
    neighbour: str


def read_lines(name: str, *, aside: bool) -> Iterator[str]:
    for path in sorted(DATA.glob(f"{name}-*.txt")):
        if ("-aside" in path.name) == aside:
            yield from filter(None, path.read_text("utf-8").splitlines())


def read_families(*, aside: bool) -> list[Family]:
    rows = (_cells(line) for line in read_lines("tasks", aside=aside))
    return [
        Family(Wording(text, task.lstrip("*~")), _items(fitting), _items(neighbours), task[:1] == "*", task[:1] == "~")
        for task, text, fitting, neighbours in rows
    ]


def read_relations(*, aside: bool) -> list[list[Related]]:
    """One list for each older rule."""
    return [
        [
            (Wording(older, task), Wording(newer, task), name)
            for name, cell in zip(NAMES, cells, strict=True)
            for newer in _items(cell)
        ]
        for task, older, *cells in map(_cells, read_lines("lessons-relations", aside=aside))
    ]


def read_remarks(*, aside: bool) -> list[tuple[str, str]]:
    """Each as its label and its sentence."""
    found, label = [], ""
    for line in read_lines("lessons-remarks", aside=aside):
        if line.startswith("= "):
            label = line[2:]
        else:
            found += [(label, text) for text in _cells(line)]
    return found


def read_stories(*, aside: bool) -> list[Story]:
    stories = []
    for told, later, neighbour in map(_cells, read_lines("lessons-sessions", aside=aside)):
        said = re.sub("[{}]", "", told).replace("\\n", "\n").split(" >> ")
        turns = tuple(Turn("assistant" if place % 2 else "user", text) for place, text in enumerate(said))
        session = Session(said[0], datetime(2026, 1, 1, tzinfo=UTC), turns)
        stories.append(Story(session, re.findall("{(.*?)}", told), later, neighbour))
    return stories


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.split("|")]


def _items(cell: str) -> list[str]:
    return [item.strip() for item in cell.split(";") if item.strip()]
