"""Checking the wiki, or what is staged for it, against the ledger."""

import re
from collections.abc import Iterator, Mapping
from functools import cache

import sqlalchemy as sa

from nightwiki.home import Home
from nightwiki.ledger import schema
from nightwiki.ledger.facts import load_subjects, open_conflicts
from nightwiki.ledger.nights import last_night
from nightwiki.model.record import SHARED
from wiki_repo.checks import Fault, check_pages, check_secrets
from wiki_repo.edits import unsaved_edits
from wiki_repo.git.repository import Repository
from wiki_repo.pages.parts import split
from wiki_repo.pages.paths import CONFLICTS, notes_path
from wiki_repo.staging import Manifest, staged_text
from wiki_repo.state import load_outlines, load_position, waiting_pages

__all__ = ["Fault", "verify_manifest", "verify_wiki"]

_ENTRY = re.compile(r"^##+ ([FC]\d+) ", re.MULTILINE)


def verify_wiki(home: Home) -> list[Fault]:
    """The files on disk. People's own writing is checked only for secrets."""
    repository = Repository(home.wiki)
    faults: list[Fault] = []
    entries: dict[str, set[str]] = {}

    def generated() -> Iterator[tuple[str, str]]:
        for path in repository.pages():
            text = repository.read(path) or ""
            faults.extend(check_secrets(path, text))
            if path in expected:
                parts = split(text)
                if parts.edited:
                    faults.append(Fault(path, 0, "edited", "its generated text was edited; the next run restores it"))
                entries[path] = set(_ENTRY.findall(parts.generated))
                yield path, parts.generated

    with home.ledger.lease(), home.ledger.read() as connection:
        expected = _expected(connection)
        found = check_pages(connection, generated(), cache(lambda path: (repository.folder / path).exists()))
        faults += [Fault(path, 0, "missing", "the page is missing") for path in expected - entries.keys()]
        return sorted([*faults, *found, *_unlisted(connection, entries)])


def verify_manifest(home: Home, manifest: Manifest) -> list[Fault]:
    """The staged files, as the wiki would be with them, and people's edits that would be committed too."""
    repository, staged = Repository(home.wiki), manifest.staged
    written, removed = set(staged.written), set(staged.removed)
    faults: list[Fault] = []

    @cache
    def exists(path: str) -> bool:
        return path in written or (path not in removed and (repository.folder / path).exists())

    def generated() -> Iterator[tuple[str, str]]:
        for path in staged.written:
            if (text := staged_text(home, path)) is None:
                faults.append(Fault(path, 0, "missing", "the staged page is missing"))
                continue
            if split(text).edited:
                faults.append(Fault(path, 0, "edited", "the staged page is not as it was rendered"))
            faults.extend(check_secrets(path, text))
            yield path, text

    with home.ledger.read() as connection:
        found = check_pages(connection, generated(), exists)
    for path in unsaved_edits(repository, written) if repository.exists else ():
        faults += check_secrets(path, repository.read(path) or "")
    return sorted([*faults, *found])


def _expected(connection: sa.Connection) -> set[str]:
    paths = set(load_position(connection).overviews)
    paths.update(path for outline in load_outlines(connection).values() for path in outline.files)
    return paths | ({"index.md", CONFLICTS} if last_night(connection) else set())


def _unlisted(connection: sa.Connection, entries: Mapping[str, set[str]]) -> Iterator[Fault]:
    """Facts and conflicts that the wiki lacks, though no work for their page is waiting."""
    waiting, subjects = waiting_pages(connection), load_subjects(connection)
    listed = {name for path, names in entries.items() if not path.startswith("knowledge/") for name in names}
    facts = schema.facts
    absent: dict[str, list[str]] = {}
    for name, subject in connection.execute(sa.select(facts.c.id, facts.c.subject).where(facts.c.scope == SHARED)):
        if name not in listed and f"subject:{subject}" not in waiting:
            absent.setdefault(notes_path(subjects[subject].page) if subject in subjects else "notes", []).append(name)
    for conflict in open_conflicts(connection):
        if conflict.id not in listed and f"subject:{conflict.subject}" not in waiting:
            absent.setdefault(CONFLICTS, []).append(conflict.id)
    for path, names in absent.items():
        more = f" and {len(names) - 1} more" if len(names) > 1 else ""
        yield Fault(path, 0, "missing", f"lacks {min(names)}{more}, which the ledger has")
