"""What an agent is given, and how it reads. Stored text stays on one line, so that it cannot forge a heading."""

import math
from dataclasses import dataclass
from datetime import datetime
from typing import Literal
from zoneinfo import ZoneInfo

from nightwiki.model.claim import Citation
from nightwiki.model.entry import Entry, Usefulness
from nightwiki.model.scope import ScopeKind

BYTES_A_TOKEN = 3.5
ItemKind = Literal["policy", "reminder", "rule", "lead", "skill", "fact", "episode", "passage"]


@dataclass(frozen=True, slots=True)
class Item:
    id: str
    """What `Memory.read` takes. For a passage, what `Memory.source` takes."""
    kind: ItemKind
    scope: ScopeKind
    text: str
    origin: str = ""
    """Who said it, where and when."""
    warning: str = ""
    """Says so if it is disputed, stale, replaced, or has misled."""

    def __str__(self) -> str:
        if self.kind in ("policy", "skill"):
            return f"### {self.id}\n{self.text.strip()}"
        warning = f" WARNING: {one_line(self.warning)}." if self.warning else ""
        return f"- [{one_line(self.id)}] {one_line(self.text)} ({one_line(self.origin)}){warning}"


@dataclass(frozen=True, slots=True)
class Recalled:
    text: str
    """For a prompt."""
    items: tuple[Item, ...]
    retrieval: str | None
    """What `Memory.report_outcome` takes. None where nothing was logged."""

    @property
    def tokens(self) -> int:
        return count_tokens(self.text)

    def __str__(self) -> str:
        return self.text


def count_tokens(text: str) -> int:
    """An estimate, since each model has its own tokeniser."""
    return math.ceil(len(text.encode(errors="replace")) / BYTES_A_TOKEN)


def one_line(text: str) -> str:
    return " ".join(text.split())


def day(moment: datetime, zone: ZoneInfo) -> str:
    return moment.astimezone(zone).date().isoformat()


def entry_item(entry: Entry, use: Usefulness, zone: ZoneInfo, now: datetime) -> Item:
    whose = {"user": "this user", "agent": "this agent", "shared": "the team"}[entry.scope.kind]
    origin = [whose, day(entry.at, zone)]
    if entry.task and entry.kind != "episode":
        origin.append(f"for: {entry.task}")
    origin += [f"at {entry.trigger}"] if entry.trigger else []
    origin += [f"key {entry.key}"] if entry.key else []
    origin += [f"due {entry.due.astimezone(zone):%Y-%m-%d %H:%M}"] if entry.due else []
    warnings = [standing(entry, now)] if not entry.holds(now) else []
    warnings += [MISLED] if use.flagged else []
    kind: ItemKind = "reminder" if entry.due else entry.kind
    return Item(entry.id, kind, entry.scope.kind, entry.text, "; ".join(origin), "; ".join(warnings))


def standing(entry: Entry, now: datetime) -> str:
    if entry.status == "current":
        return "current" if entry.holds(now) else "expired"
    link = {"replaced": " by ", "merged": " into "}.get(entry.status)
    return f"{entry.status}{link}{entry.successor}" if link and entry.successor else entry.status


def record_name(citation: Citation) -> str:
    return f"{citation.source}:{citation.id}"


def credit(citation: Citation, zone: ZoneInfo) -> str:
    return ", ".join(filter(None, (citation.author, citation.place, day(citation.at, zone))))


MISLED = "it has misled an agent, and awaits review"
