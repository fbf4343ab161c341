"""Rulings on which names mean the same subject or person."""

from collections.abc import Iterable
from dataclasses import replace
from difflib import get_close_matches

import sqlalchemy as sa

from nightwiki.errors import UsageError
from nightwiki.home import Home
from nightwiki.ledger.facts import load_subjects
from nightwiki.ledger.schema import authors
from nightwiki.model.correction import Correction
from nightwiki.model.fact import Subject
from nightwiki.model.people import name_key
from nightwiki.reconciling.renaming import find_subject
from nightwiki.reconciling.subjects import subject_for
from nightwiki.rulings.enacting import Bench, By, Ruling, enact
from nightwiki.updating.loading import load_roster


def merge_subjects(home: Home, name: str, into: str, by: By) -> Ruling:
    """File all that is on the page of `name` on the page of `into`."""

    def decide(bench: Bench) -> Correction:
        leaving, kept = _subject(bench, name), _subject(bench, into)
        if leaving.page == kept.page:
            raise UsageError(f"Both are already on one page, {kept.page}.")
        correction = bench.correction("merge", "subject", f"{leaving.name} is part of {kept.name}")
        return replace(correction, names=(leaving.name, kept.name))

    return enact(home, by, decide)


def split_subject(home: Home, name: str, by: By) -> Ruling:
    """Give a name that is filed under another subject a page of its own."""

    def decide(bench: Bench) -> Correction:
        subject = _subject(bench, name)
        own = next((n for n in sorted(load_subjects(bench.connection)) if name_key(n) == name_key(name)), name)
        if subject_for(own, subject.kind).page == subject.page:
            raise UsageError(f"{subject.name} already has its own page, {subject.page}.")
        return replace(bench.correction("split", "subject", f"{own} is not part of {subject.name}"), names=(own,))

    return enact(home, by, decide)


def merge_people(home: Home, name: str, into: str, by: By) -> Ruling:
    """Their pages merge at once. The records that name them are left waiting to be read again."""

    def decide(bench: Bench) -> Correction:
        leaving, kept = _person(bench, name), _person(bench, into)
        if leaving == kept:
            raise UsageError(f"Both are already taken for one person, {kept}.")
        return replace(bench.correction("merge", "person", f"{leaving} is {kept}"), names=(leaving, kept))

    return enact(home, by, decide)


def split_person(home: Home, name: str, by: By) -> Ruling:
    """Say that a name or login is not the person whom it has been taken for."""

    def decide(bench: Bench) -> Correction:
        taken_for = _person(bench, name)
        if name_key(taken_for) == name_key(name):
            raise UsageError(f"{taken_for} is not taken for anyone else. Name the spelling that is someone else's.")
        written = bench.connection.scalars(sa.select(authors.c.name).distinct().order_by(authors.c.name))
        own = next((each for each in written if name_key(each) == name_key(name)), name.strip())
        return replace(bench.correction("split", "person", f"{own} is not {taken_for}"), names=(own,))

    return enact(home, by, decide)


def _subject(bench: Bench, name: str) -> Subject:
    subjects = load_subjects(bench.connection)
    if subject := find_subject(subjects, name):
        return subject
    raise _unknown("subject", name, {*subjects, *(subject.name for subject in subjects.values())})


def _person(bench: Bench, name: str) -> str:
    people = load_roster(bench.connection, bench.settings).people
    if person := next((person for person in people if name_key(name) in person.aliases), None):
        return person.name
    raise _unknown("person", name, [person.name for person in people])


def _unknown(what: str, name: str, known: Iterable[str]) -> UsageError:
    nearest = get_close_matches(name, sorted(known), 1)
    return UsageError(
        f"There is no {what} called {name[:80]!r}." + (f" Did you mean {nearest[0]!r}?" if nearest else "")
    )
