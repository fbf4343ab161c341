"""A passage together with where and when its parts stood."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Literal

from nightwiki.config.settings import Settings
from nightwiki.model.passage import Part, Passage
from nightwiki.model.people import Roster
from nightwiki.model.record import Record
from nightwiki.model.references import references_in
from nightwiki.reading.remit_lines import matching_lines
from nightwiki.values import Clock


@dataclass(frozen=True, slots=True)
class Origin:
    """Kept apart from the passage, so that none of this makes a reader read it again."""

    latest: Record
    since: datetime
    until: datetime | None = None
    living: bool = False
    closed: bool = False
    place: str = ""


@dataclass(frozen=True, slots=True)
class Excerpt:
    passage: Passage
    origins: tuple[Origin, ...]
    """One for each part."""
    thread: str


@dataclass(frozen=True)
class Surroundings:
    """What a passage takes from outside its own records."""

    settings: Settings
    roster: Roster
    titles: Mapping[str, str] = field(default_factory=dict)
    """The title of each page or ticket, by the aliases that the text mentions."""
    keep: Sequence[str] = ()
    """The lines of the team's remit."""

    def clock(self, at: datetime) -> Clock:
        return Clock(at.astimezone(self.settings.zone), self.settings.date_order)

    def part(self, record: Record, text: str, at: datetime, role: Literal["text", "title", "field"] = "text") -> Part:
        return Part(
            record.key,
            record.kind,
            self.roster.canonical(record.author),
            at.astimezone(self.settings.zone),
            text,
            role,
            bot=record.bot,
            reactions={
                emoji: tuple(self.roster.canonical(name) or name for name in names)
                for emoji, names in sorted(record.reactions.items())
            },
            links=tuple(dict.fromkeys(self.titles[name] for name in references_in(text) if name in self.titles)),
        )

    def passage(
        self,
        shape: Literal["thread", "conversation", "section", "ticket"],
        record: Record,
        parts: Sequence[Part],
        **context: Any,
    ) -> Passage:
        passage = Passage(shape, record.source, record.container or "", tuple(parts), **context)
        project = self.settings.project_holding(passage.container)
        named = self.roster.named_in("\n|\n".join(f"{part.author or ''}\n{part.text}" for part in parts))
        return replace(
            passage,
            project=project.name if project else None,
            people=tuple(sorted(named, key=lambda person: person.name)),
            date_order=self.settings.date_order,
            wanted=matching_lines(self.keep, "\n".join(part.text for part in parts)),
        )


def place_of(record: Record) -> str:
    """What people call a page or ticket."""
    if record.kind == "ticket":
        handle = next((alias for alias in record.aliases if "://" not in alias), None)
        return handle or (record.title if record.id.isdigit() or len(record.id) > 20 else None) or record.id
    return record.title or record.container or record.id
