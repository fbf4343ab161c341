"""Units: the sets of records that are cut into passages together. Every record is in exactly one."""

import json
from dataclasses import dataclass, field
from datetime import date
from typing import Literal, Self

from nightwiki.model.record import Record
from nightwiki.model.references import references_in
from nightwiki.reading.documents import cut_document
from nightwiki.reading.excerpt import Excerpt, Surroundings
from nightwiki.reading.threads import cut_conversations, cut_thread


@dataclass(frozen=True, slots=True)
class Unit:
    shape: Literal["document", "thread", "day"]
    name: str
    """A record's key, or for a day its source."""
    container: str = ""
    day: str = ""

    @classmethod
    def of_day(cls, source: str, container: str, day: date) -> Self:
        return cls("day", source, container, day.isoformat())

    @classmethod
    def parse(cls, key: str) -> Self:
        return cls(*json.loads(key))

    @property
    def key(self) -> str:
        rest = [self.container, self.day] if self.shape == "day" else []
        return json.dumps([self.shape, self.name, *rest], ensure_ascii=False, separators=(",", ":"))


@dataclass
class Loaded:
    """A unit's live records, each as its versions."""

    unit: Unit
    root: list[Record] = field(default_factory=list)
    messages: list[list[Record]] = field(default_factory=list)

    @property
    def members(self) -> list[str]:
        root = self.root[-1] if self.root else None
        leads = root and root.kind == "message" and not root.parent_key and self.messages
        owned = [root.key] if root and (self.unit.shape == "document" or leads) else []
        return owned + [versions[-1].key for versions in self.messages]

    @property
    def references(self) -> set[str]:
        texts = {version.body for versions in (self.root, *self.messages) for version in versions}
        return {name for text in texts for line in text.split("\n") for name in references_in(line)}

    def cut(self, surroundings: Surroundings) -> list[Excerpt]:
        if not self.members:
            return []
        if self.unit.shape == "document":
            return [excerpt for excerpt in cut_document(self.root, surroundings) if excerpt.passage.parts]
        if self.unit.shape == "thread":
            return cut_thread(self.unit.name, self.root, self.messages, surroundings)
        return cut_conversations(self.messages, surroundings)
