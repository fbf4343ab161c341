"""The benchmark's invented users. A file holds one: their cases, and sessions that teach nothing."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

START = datetime(2026, 2, 2, 9, tzinfo=UTC)
MONTH = timedelta(30)


@dataclass(frozen=True)
class Case:
    first: list
    """The session in which the instruction is given."""
    marker: str
    """The words of it that carry the instruction. They occur nowhere else."""
    request: str
    neighbour: str
    second: list
    """The session in which a newer instruction replaces it."""
    new_marker: str
    new_request: str


@dataclass(frozen=True)
class Person:
    name: str
    cases: list[Case]
    others: list[list]

    def sessions(self, month):
        """Each with its time."""
        taught = [case.second if month else case.first for case in self.cases]
        return [
            (START + month * MONTH + timedelta(hours=13 * number), messages)
            for number, messages in enumerate(taught + self.others[month::2])
        ]


def load_people(folder):
    people = []
    for file in sorted(folder.glob("*.json")):
        given = json.loads(file.read_text(encoding="utf-8"))
        people.append(Person(file.stem, [Case(**case) for case in given["cases"]], given["others"]))
    return people
