"""The thread that waits for the lease, makes the ordered rulings and publishes them, so that no page has to."""

import logging
import threading
from dataclasses import replace
from typing import Literal

from assets.plain_errors import plain_error
from interfaces.web.orders import ErasedError, Order, Orders, carry_out
from nightwiki.errors import UsageError
from nightwiki.home import Home
from nightwiki.ledger.nights import last_night
from wiki_repo.publishing import publish_wiki

LEASE_SECONDS = 0.7
"""How long a visitor waits while someone else holds the lease."""
WORK_SECONDS = 4.0
"""How long they wait while we are at work."""
RETRY_SECONDS = 30.0
State = Literal["idle", "blocked", "working"]
_log = logging.getLogger(__name__)


class Clerk:
    def __init__(self, home: Home) -> None:
        self.orders = Orders(home)
        self.state: State = "idle"
        self.trouble: str | None = None
        """Why the last rulings were not made or published."""
        self._home, self._changed = home, threading.Condition()
        self._called = self._closed = self._unpublished = False
        self._thread = threading.Thread(target=self._work, name="clerk", daemon=True)

    def open(self) -> None:
        self._called = bool(self._waiting())
        self._thread.start()

    def close(self) -> None:
        """What still waits is made after the next start."""
        with self._changed:
            self._closed = True
            self._changed.notify_all()
            self._changed.wait_for(lambda: self.state != "working", RETRY_SECONDS)

    def take(self, order: Order) -> Order | None:
        """Gives what is left of it after a moment: nothing once it is made."""

        def is_settled() -> bool:
            left = self.orders.get(order.id)
            return left is None or left.refusal is not None

        self.orders.put(order)
        with self._changed:
            self._called, self.state = True, "blocked" if self.state == "idle" else self.state
            self._changed.notify_all()
            if not self._changed.wait_for(is_settled, LEASE_SECONDS):
                self._changed.wait_for(lambda: is_settled() or self.state != "working", WORK_SECONDS)
        return self.orders.get(order.id)

    def await_pages(self) -> bool:
        """Whether the pages show the rulings that were just made. A page is worth a short wait."""
        with self._changed:
            return self._changed.wait_for(lambda: self.state != "working", WORK_SECONDS)

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._called or self._closed, RETRY_SECONDS if self.trouble else None)
                if self._closed:
                    return
                self._called, self.state = False, "blocked"
            try:
                self.trouble = self._round()
            except Exception as error:
                self.trouble = _explained(error)
            self._become("idle")

    def _round(self) -> str | None:
        """The lease is kept for orders that arrive meanwhile, whose visitors are waiting."""
        error = None
        with self._home.ledger.lease():
            while not self._closed and (self._waiting() or self._unpublished):
                self._become("working")
                # Pages must not be rendered, or pushed, by settings that have changed since the server started.
                now = Home.open(self._home.path)
                home = self._home if now.settings == self._home.settings else now
                while waiting := self._waiting():
                    self._make(home, waiting[0])
                    self._become("working")
                error = self._publish(home) if self._unpublished else error
        return error

    def _publish(self, home: Home) -> str | None:
        with home.ledger.read() as connection:
            night = last_night(connection)
        error = publish_wiki(home, night).push_error if night else None
        self._unpublished = False  # a failed push is the next run's to repeat
        return error

    def _make(self, home: Home, order: Order) -> None:
        try:
            carry_out(home, order)
        except Exception as error:
            if plain_error(error) and not isinstance(error, UsageError):
                raise  # an outage, through which it goes on waiting
            words = "" if isinstance(error, ErasedError) else order.words
            self.orders.put(replace(order, words=words, refusal=_explained(error)))
        else:
            self._unpublished = True
            self.orders.remove(order)

    def _waiting(self) -> list[Order]:
        return [order for order in self.orders if order.refusal is None]

    def _become(self, state: State) -> None:
        with self._changed:
            self.state = state
            self._changed.notify_all()


def _explained(error: Exception) -> str:
    if plain := plain_error(error):
        return str(plain)
    _log.error("A ruling failed", exc_info=error)
    return "It met a fault in nightwiki, which the server's log shows."
