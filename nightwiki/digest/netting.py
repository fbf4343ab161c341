"""From a run of changes to what moved in the end, so that a change undone before morning is not news."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

from nightwiki.model.change import Change
from nightwiki.model.fact import Conflict, Fact

MANY_OLD_FACTS = 10
"""Fewer than this arrive on any night, as when someone replies to an old thread."""


@dataclass(slots=True)
class Moves:
    before: dict[str, Fact | None] = field(default_factory=dict)
    """For each fact with news, how it stood at the last digest. None if it did not."""
    corrected: set[str] = field(default_factory=set)
    opened: set[str] = field(default_factory=set)
    closed: dict[str, Conflict] = field(default_factory=dict)
    learned: set[str] = field(default_factory=set)
    """Facts that are new to us but not to the team."""
    reread: set[str] = field(default_factory=set)
    """Facts that moved only because they were read again."""
    backfilled: bool = False

    @property
    def learned_much(self) -> bool:
        return len(self.learned) >= (1 if self.backfilled else MANY_OLD_FACTS)


def net_changes(changes: Iterable[Change], news_from: datetime) -> Moves:
    moves = Moves()
    for change in changes:
        name = change.fact.id
        is_news = change.cause == "correction" or (change.cause == "source" and change.happened >= news_from)
        if change.conflict:
            moves.closed.pop(change.conflict.id, None)
            if is_news and change.kind == "closed":
                moves.closed[change.conflict.id] = change.conflict
            elif is_news:
                moves.opened.add(change.conflict.id)
        elif is_news:
            moves.before.setdefault(name, change.before)
            if change.cause == "correction":
                moves.corrected.add(name)
        elif change.cause == "reader":
            moves.reread.add(name)
        elif not change.fact.work:
            moves.backfilled |= change.cause == "backfill"
            (moves.learned.discard if change.kind == "withdrawn" else moves.learned.add)(name)
    return moves
