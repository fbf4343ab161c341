"""How long work tells whoever started it how far it has come, and what it left undone."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from nightwiki.reading.reader import Unanswered

Listener = Callable[[str, int, int], None]
"""Takes what is being done, how much of it is done, and the total."""

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def report_progress(what: str, done: int, total: int) -> None:
    if listener := _listener.get():
        listener(what, done, total)


@dataclass
class Outcome:
    counts: Counter[str] = field(default_factory=Counter)
    left: Counter[Unanswered] = field(default_factory=Counter)
    """How many items stay waiting, by reason."""

    @property
    def failures(self) -> list[str]:
        """A spent budget is no failure."""
        return [f"{count} left waiting: {why.reason}" for why, count in self.left.items() if not why.budget]
