"""An order: a ruling that was asked for and is not made yet. As a file, it outlasts a night and a restart."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Literal

from nightwiki import rulings
from nightwiki.errors import UsageError
from nightwiki.home import Home
from nightwiki.ledger.bodies import from_body, to_body
from nightwiki.ledger.corrections import correction_from
from nightwiki.queries.entry import as_seen, load_entry

FOLDER = ".orders"
REFUSALS_KEPT = timedelta(days=7)
Action = Literal["pick", "answer", "reword", "dismiss", "retract", "mute", "undo"]


@dataclass(frozen=True, slots=True)
class Order:
    id: str
    """The same when a form is sent twice."""
    action: Action
    name: str
    """The id of a fact, a conflict or, to undo it, a correction."""
    author: str
    at: datetime
    words: str = ""
    side: int = 0
    seen: str = ""
    """What the page showed, from `as_seen`."""
    refusal: str | None = None
    """Why it was not made. It is then kept until its author has read that."""


class ErasedError(UsageError):
    """The order's words may repeat what was erased, so they go too."""


def origin_of(order_id: str) -> str:
    return f"web:{order_id}"


def carry_out(home: Home, order: Order) -> None:
    """Under the lease, so that nothing moves between the look and the ruling."""
    by = rulings.By(order.author, "web view", origin=origin_of(order.id))
    if order.action == "undo":
        rulings.undo(home, order.name, by)
        return
    with home.ledger.read() as connection:
        if correction_from(connection, origin_of(order.id)):
            return
        entry = load_entry(connection, order.name)
    if entry is None:
        raise ErasedError(f"There is no {order.name}, or it rested on text that has been erased.")
    item = entry.conflict if order.name.startswith("C") else entry.fact
    if item is None or as_seen(item) != order.seen:
        raise UsageError(f"{order.name} changed after you saw it. Look at it as it is now, and rule again if need be.")
    if order.action == "pick":
        rulings.pick(home, order.name, order.side, by)
    elif order.action == "answer":
        rulings.answer(home, order.name, order.words, by)
    elif order.action == "reword":
        rulings.reword(home, order.name, entry.fact.statement, order.words, by)
    else:
        {"dismiss": rulings.dismiss, "retract": rulings.retract, "mute": rulings.mute}[order.action](
            home, order.name, by
        )


class Orders:
    def __init__(self, home: Home) -> None:
        self._folder = home.path / FOLDER

    def __iter__(self) -> Iterator[Order]:
        """Oldest first."""
        found = (self.get(file.stem) for file in self._folder.glob("*.json"))
        for order in sorted(filter(None, found), key=lambda order: order.at):
            if order.refusal and datetime.now(UTC) - order.at > REFUSALS_KEPT:
                self.remove(order)
            else:
                yield order

    def get(self, order_id: str) -> Order | None:
        with suppress(FileNotFoundError, ValueError):
            return from_body(Order, self._file(order_id).read_text(encoding="utf-8"))
        return None

    def put(self, order: Order) -> None:
        self._folder.mkdir(mode=0o700, exist_ok=True)
        draft = self._folder / f"{os.urandom(8).hex()}.new"
        with draft.open("w", encoding="utf-8") as file:
            file.write(to_body(order))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self._file(order.id))

    def remove(self, order: Order) -> None:
        self._file(order.id).unlink(missing_ok=True)

    def _file(self, order_id: str) -> Path:
        return self._folder / f"{order_id}.json"
