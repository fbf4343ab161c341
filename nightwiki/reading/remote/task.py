"""A task: how a kind of item is shown to the model, how many go in a request, and how the reply is read."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import BaseModel

from nightwiki.ledger.nights import Usage

Item = TypeVar("Item")
Result = TypeVar("Result")
Reply = TypeVar("Reply", bound=BaseModel)
CHARACTERS_A_TOKEN = 3.5


@dataclass(frozen=True)
class Task(Generic[Item, Result, Reply]):
    name: str
    reply: type[Reply]
    show: Callable[[int, Item], str]
    """Takes the item's number in its request, from 1."""
    read: Callable[[Sequence[Item], Reply], Mapping[int, Result]]
    """The results that a reply holds, by the item's index. What it lacks is asked again."""
    characters: int
    items: int
    reply_share: float
    """The expected size of a reply, against that of its items."""
    preface: str = ""
    prompts: Path = Path(__file__).parent / "prompts"

    @cached_property
    def instructions(self) -> str:
        return (self.prompts / f"{self.name}.md").read_text(encoding="utf-8")

    def prompt(self, items: Sequence[Item]) -> str:
        return "\n\n".join(filter(None, [self.preface, *(self.show(n, item) for n, item in enumerate(items, 1))]))

    def pack(self, items: Sequence[Item]) -> Iterator[list[int]]:
        """The indexes that go into each request, in order."""
        batch: list[int] = []
        size = 0
        for index, item in enumerate(items):
            length = len(self.show(index, item))
            if batch and (size + length > self.characters or len(batch) == self.items):
                yield batch
                batch, size = [], 0
            batch.append(index)
            size += length
        if batch:
            yield batch

    def estimate(self, prompt: str) -> Usage:
        sent = len(self.instructions) + len(json.dumps(self.reply.model_json_schema())) + len(prompt)
        return Usage(1, int(sent / CHARACTERS_A_TOKEN), int(len(prompt) * self.reply_share / CHARACTERS_A_TOKEN))
