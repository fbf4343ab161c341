"""What all rulings share: who gave it and when, and storing it in the transaction that makes it take effect."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, time, timedelta

import sqlalchemy as sa

from nightwiki.config.settings import Settings
from nightwiki.errors import UsageError
from nightwiki.home import Home
from nightwiki.ledger.corrections import correction_from, next_correction_id, save_correction
from nightwiki.ledger.facts import changes_after, last_sequence
from nightwiki.ledger.marks import get_mark
from nightwiki.ledger.nights import last_night
from nightwiki.ledger.records import store_records
from nightwiki.ledger.schema import nights
from nightwiki.ledger.versions import load_latest
from nightwiki.ledger.work import Waiting, enqueue
from nightwiki.model.change import Change
from nightwiki.model.cleaning import clean_text
from nightwiki.model.correction import About, Correction, Kind
from nightwiki.updating.filing import file_subjects
from nightwiki.updating.loading import load_roster
from nightwiki.updating.settling import settle_again
from nightwiki.updating.sorting import read_again


@dataclass(frozen=True, slots=True)
class By:
    author: str
    place: str = "command line"
    """Where it was given, as a citation names it: "Slack", "wiki"."""
    at: datetime = field(default_factory=lambda: datetime.now(UTC))
    url: str | None = None
    origin: str | None = None
    """Names the reply, reaction or commit. A second ruling with the same origin changes nothing."""


@dataclass(frozen=True, slots=True)
class Ruling:
    correction: Correction
    changes: tuple[Change, ...] = ()
    """Each holds its fact as it now stands."""
    repeated: bool = False
    """Whether it had been stored before, so that nothing was done."""


@dataclass(frozen=True, slots=True)
class Bench:
    """What a ruling is worked out with."""

    connection: sa.Connection
    settings: Settings
    by: By

    def correction(self, kind: Kind, about: About, words: str, evidence: Collection[datetime] = ()) -> Correction:
        """`evidence` holds the times of the claims that it rules on."""
        by = self.by
        name, since = next_correction_id(self.connection), self.moment(evidence)
        author, at = one_line(by.author, 200), by.at.astimezone(UTC)
        return Correction(name, kind, about, author, at, since, one_line(words, 400), by.place, by.url, by.origin)

    def moment(self, evidence: Collection[datetime] = ()) -> datetime:
        """After the evidence that the person could see. A home that replays other days has its own clock."""
        at, now = self.by.at.astimezone(UTC), datetime.now(UTC)
        ahead = [since for since in evidence if since > now]
        if night := last_night(self.connection):
            finished = self.connection.scalars(sa.select(nights.c.finished).where(nights.c.day == night)).one()
            start = datetime.combine(night, time(), self.settings.zone).astimezone(UTC)
            if abs(finished - start) > timedelta(days=2) and abs(at - finished) < abs(at - start):
                at, ahead = start, list(evidence)
        return max([at, *(since + timedelta(seconds=1) for since in ahead)])


def enact(home: Home, by: By, decide: Callable[[Bench], Correction]) -> Ruling:
    if not by.author.strip():
        raise UsageError("A correction is cited with its author, so it needs a name.")
    with home.ledger.lease(), home.ledger.write() as connection:
        if by.origin and (earlier := correction_from(connection, by.origin)):
            return Ruling(earlier, repeated=True)
        correction = decide(Bench(connection, home.settings, by))
        store_records(connection, [correction.record], "correction")
        # As stored, with secrets and forgotten names masked, or the quote would not be in its record.
        stored = load_latest(connection, [correction.key]).get(correction.key, correction.record)
        correction = replace(correction, words=stored.text, author=stored.author or "", url=stored.url)
        return take_effect(connection, home.settings, correction)


def take_effect(
    connection: sa.Connection, settings: Settings, correction: Correction, also: Iterable[str] = ()
) -> Ruling:
    """Store it, in force or undone. `also` are claims to settle that it no longer leads to."""
    sequence = last_sequence(connection)
    people = set(load_roster(connection, settings).people) if correction.about == "person" else set()
    save_correction(connection, correction)
    if correction.about == "topic":
        refuse_while_rebuilding(connection)
        settle_again(connection, [correction.id, *also], today(connection, settings))
    if correction.about == "person":
        moved = people ^ set(load_roster(connection, settings).people)
        read_again(connection, moved, "correction")
        enqueue(connection, "page", (Waiting(f"person:{person.name}", "correction") for person in moved))
    if correction.about != "digest":
        file_subjects(connection, settings)
    return Ruling(correction, tuple(changes_after(connection, sequence)))


def refuse_while_rebuilding(connection: sa.Connection) -> None:
    if get_mark(connection, "rebuilding") == "yes":
        raise UsageError("A rebuild is unfinished. Let `nightwiki run` finish it, and then try again.")


def today(connection: sa.Connection, settings: Settings) -> date:
    return last_night(connection) or datetime.now(settings.zone).date()


def one_line(text: str, most: int) -> str:
    return " ".join(clean_text(text).split())[:most].strip()
