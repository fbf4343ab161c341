"""The ledger's transactions and locks, whichever database holds it."""

from abc import ABC, abstractmethod
from contextlib import AbstractContextManager
from pathlib import Path

import sqlalchemy as sa

from nightwiki.errors import NightwikiError
from nightwiki.ledger.migrations import bring_up_to_date

BUSY_SECONDS = 300
LOCK_HOURS = 6


class Ledger(ABC):
    engine: sa.Engine
    name: str
    """Where it is, without any password."""

    @staticmethod
    def at(place: Path | str) -> "Ledger":
        """A SQLite file or a PostgreSQL URL. Nothing is connected to yet."""
        if isinstance(place, Path):
            from nightwiki.ledger.sqlite import SqliteLedger

            return SqliteLedger(place)
        from nightwiki.ledger.postgres import PostgresLedger

        return PostgresLedger(place)

    @staticmethod
    def open(place: Path | str) -> "Ledger":
        """Made or upgraded if need be."""
        ledger = Ledger.at(place)
        try:
            bring_up_to_date(ledger)
        except sa.exc.DatabaseError as error:
            raise NightwikiError(f"The ledger {ledger.name} cannot be opened: {error.orig}") from None
        return ledger

    @abstractmethod
    def read(self) -> AbstractContextManager[sa.Connection]:
        """One consistent view, which blocks no writer."""

    @abstractmethod
    def write(self) -> AbstractContextManager[sa.Connection]:
        """One transaction, committed when the block ends without an error. Writers take turns."""

    @abstractmethod
    def lock(self, purpose: str) -> AbstractContextManager[None]:
        """Keeps other threads and processes waiting. Its holder may take it again, and loses it by dying."""

    def lease(self) -> AbstractContextManager[None]:
        """Held by whatever writes facts or the wiki."""
        return self.lock("update")

    @abstractmethod
    def damage(self) -> str | None:
        """What the database finds wrong with itself. Raises if it cannot be written."""


def waited_too_long(purpose: str) -> NightwikiError:
    return NightwikiError(f"Another nightwiki process has been busy with this home's {purpose} for {LOCK_HOURS} hours.")
