"""A user's own cases: requests whose context once went wrong, kept so that they can be tried after any change."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from nightwiki.errors import UsageError
from nightwiki.home import Home
from nightwiki.ledger.bodies import from_body, to_body
from nightwiki.memory.api import Memory
from nightwiki.memory.folders import folder_of, make_folder
from nightwiki.memory.items import one_line
from nightwiki.model.cleaning import clean_text
from nightwiki.model.scope import Scope

FILE = "cases.jsonl"


@dataclass(frozen=True, slots=True)
class Case:
    task: str
    expect: tuple[str, ...] = ()
    """Words or ids that the context must hold."""
    avoid: tuple[str, ...] = ()
    trigger: str = ""
    agent: str | None = None
    profile: str | None = None


def cases_file(home: Home, user: str) -> Path:
    return folder_of(home, Scope("user", user)) / FILE


def save_case(home: Home, user: str, case: Case) -> None:
    if not all(text.strip() for text in (*case.expect, *case.avoid)) or not (case.expect or case.avoid):
        raise UsageError("Say what the context must hold with --expect, or must not with --avoid.")
    make_folder(home, Scope("user", user))
    file = cases_file(home, user)
    before = file.read_text(encoding="utf-8-sig").rstrip().split("\n") if file.exists() else []
    lines = dict.fromkeys(filter(None, (*before, clean_text(to_body(case)))))
    file.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def load_cases(home: Home, user: str) -> Iterator[Case]:
    file = cases_file(home, user)
    for number, line in enumerate(file.read_text("utf-8-sig", "replace").split("\n") if file.exists() else (), 1):
        try:
            yield from [from_body(Case, line)] if line.strip() else []
        except ValidationError as error:
            fault = error.errors()[0]
            raise UsageError(f"{file}, line {number}: {'.'.join(map(str, fault['loc']))} {fault['msg']}") from None


def faults_of(home: Home, user: str, case: Case) -> list[str]:
    """Incognito, so that trying a case changes no ranking."""
    memory = Memory(home, user=user, agent=case.agent, profile=case.profile, incognito=True)
    items = memory.context(case.task, trigger=case.trigger).items
    given = [one_line(f"{item.id} {item.text}").casefold() for item in items if item.kind != "lead"]

    def holds(words: str) -> bool:
        return any(one_line(words).casefold() in each for each in given)

    missing = [f"lacks {words!r}" for words in case.expect if not holds(words)]
    return missing + [f"holds {words!r}" for words in case.avoid if holds(words)]
