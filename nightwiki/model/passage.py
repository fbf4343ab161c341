"""A passage: what a reader sees at once."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Literal

from nightwiki.model.record import Kind


@dataclass(frozen=True, slots=True)
class Person:
    name: str
    aliases: tuple[str, ...] = ()
    """Every case-folded spelling that means this person and no other: full name, first name, login."""


@dataclass(frozen=True, slots=True)
class Part:
    """One record's text within a passage. Any piece of `text` is verbatim in that record."""

    record: str
    kind: Kind
    author: str | None
    at: datetime
    """When it was written, in the team's time zone. Under a dated heading, that day."""
    text: str
    role: Literal["text", "title", "field"] = "text"
    """A field is one line, `Name: value`."""
    bot: bool = False
    reactions: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    links: tuple[str, ...] = ()
    """The titles of the tickets and pages that it names or links to."""
    background: bool = False
    """Shown for context only: a claim may rest on it only together with a part that is not."""


@dataclass(frozen=True, slots=True)
class Passage:
    shape: Literal["thread", "conversation", "section", "ticket"]
    """A thread's first message comes first. A conversation is unthreaded talk in one channel, on any subjects."""
    source: str
    container: str
    parts: tuple[Part, ...]
    title: str = ""
    """Of the page or ticket, or of what a thread comments on."""
    headings: tuple[str, ...] = ()
    minutes: date | None = None
    """The day of the meeting that this is a note of."""
    about: str = ""
    """How the page begins, or the ticket or page that a thread comments on. It cannot be quoted."""
    table_header: str = ""
    """The header row, where the text continues a table."""
    project: str | None = None
    """The declared project that the container belongs to."""
    people: tuple[Person, ...] = ()
    """The known people who wrote it or whose names occur in it."""
    date_order: Literal["dmy", "mdy"] | None = None
    wanted: tuple[str, ...] = ()
    """What the team wants kept, of that which it speaks of. A new line has just these passages read again."""
