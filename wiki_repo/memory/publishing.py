"""Bringing each scope's folder up to date. A file that a person wrote or edited is never touched."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from itertools import chain
from pathlib import Path

import sqlalchemy as sa

from nightwiki.errors import NightwikiError
from nightwiki.home import Home
from nightwiki.ledger import schema
from nightwiki.ledger.entries import list_entries, list_skills
from nightwiki.ledger.facts import last_sequence
from nightwiki.ledger.scopes import Standing, all_scopes, mark_published, standing_of
from nightwiki.ledger.sessions import episode_ids, load_episodes
from nightwiki.ledger.statements import batches
from nightwiki.masking import holds_secret, mask_secrets
from nightwiki.memory.folders import folder_of, is_generated, make_folder, sealed
from nightwiki.model.scope import Scope
from wiki_repo.git.repository import decode, encode
from wiki_repo.memory.pages import KNOWLEDGE, NOTES, SESSIONS, SKILLS, Shelf, session_path
from wiki_repo.messages import signed
from wiki_repo.publishing import opened_wiki
from wiki_repo.pushing import push_wiki

_OURS = (KNOWLEDGE, NOTES, SKILLS, "skills/*/SKILL.md", "sessions/*.md")


def publish_memory(home: Home, night: date) -> int:
    """Gives the number of files that changed."""
    with home.ledger.read() as connection:
        behind = [
            scope for scope, standing in all_scopes(connection).items() if _is_behind(home, connection, scope, standing)
        ]
    return sum(
        _publish_shared(home, scope, night) if scope.kind == "shared" else publish_own(home, scope) for scope in behind
    )


def publish_own(home: Home, scope: Scope) -> int:
    """A user's or an agent's. It has no git history, so what is erased is gone."""
    try:
        with home.ledger.lock("memory"):
            revision, changed = _write(home, scope, make_folder(home, scope), (*_OURS, "index.md"))
            for emptied in (folder_of(home, scope) / "skills", folder_of(home, scope)):
                with suppress(OSError):
                    emptied.rmdir()
            with home.ledger.write() as connection:
                mark_published(connection, scope, revision)
    except OSError as error:
        raise NightwikiError(
            f"A memory's folder cannot be written: {error.strerror}. The next run carries on."
        ) from None
    return len(changed)


def _publish_shared(home: Home, scope: Scope, night: date) -> int:
    with opened_wiki(home) as repository:
        revision, changed = _write(home, scope, repository.folder, _OURS)
        # After a kill, a page may be right on disk and yet not committed.
        left = [p for p in repository.uncommitted() if _is_ours(p) and is_generated(repository.read(p) or sealed(""))]
        with home.ledger.read() as connection:
            message = signed("Update the agents' shared memory", last_sequence(connection))
        if (changed or left) and repository.commit(sorted({*changed, *left}), message):
            push_wiki(home, repository, night)  # the wiki's own step repeats a failed push, and reports it
        with home.ledger.write() as connection:
            mark_published(connection, scope, revision)
    return len(changed)


def _is_ours(path: str) -> bool:
    return any(Path("/", path).match(f"/{pattern}") for pattern in _OURS)


def _is_behind(home: Home, connection: sa.Connection, scope: Scope, standing: Standing) -> bool:
    """Also when its folder was lost, as on a new machine."""
    if standing.revision != standing.published:
        return True
    on_disk = any((folder_of(home, scope) / path).exists() for path in (KNOWLEDGE, SESSIONS))
    return not on_disk and bool(list_entries(connection, [scope], schema.entries.c.status != "deleted"))


def _write(home: Home, scope: Scope, folder: Path, patterns: tuple[str, ...]) -> tuple[int, list[str]]:
    folder = folder.resolve()
    with home.ledger.read() as connection:
        standing = standing_of(connection, scope)
        entries = list_entries(connection, [scope], schema.entries.c.status != "deleted")
        sessions = frozenset(episode_ids(connection, [scope])) & {entry.id for entry in entries}
        shelf = Shelf(scope, entries, list_skills(connection, [scope]), sessions, home.settings.zone)
        overviews = shelf.overviews()
        moved = set(episode_ids(connection, [scope], schema.sessions.c.revision > standing.published))
        due = [name for name in sorted(sessions) if name in moved or not (folder / session_path(name)).exists()]
        pages = chain(overviews.items(), _session_pages(connection, shelf, due))
        changed = [
            path
            for path, text in pages
            if _put(folder, path, sealed(mask_secrets(text) if holds_secret(text) else text))
        ]
    wanted = {*overviews, *map(session_path, sessions)}
    present = {file.relative_to(folder).as_posix() for pattern in patterns for file in folder.glob(pattern)}
    return standing.revision, changed + [path for path in sorted(present - wanted) if _put(folder, path, None)]


def _session_pages(connection: sa.Connection, shelf: Shelf, names: list[str]) -> Iterator[tuple[str, str]]:
    for batch in batches(names, 20):
        for episode in load_episodes(connection, [shelf.scope], batch).values():
            yield session_path(episode.id), shelf.session_page(episode)


def _put(folder: Path, path: str, text: str | None) -> bool:
    """None removes it. Gives whether anything changed."""
    file = folder / path
    if file.resolve() != file or file.is_dir():
        return False
    before = decode(file.read_bytes()).replace("\r\n", "\n") if file.exists() else None
    if before == text or (before is not None and not is_generated(before)):
        return False
    if text is None:
        file.unlink()
        with suppress(OSError):
            file.parent.rmdir()
        return True
    file.parent.mkdir(parents=True, exist_ok=True)
    # Whole or not at all: half a page would pass for a person's edit.
    draft = folder.parent / ".memory-page"
    draft.write_bytes(encode(text))
    draft.replace(file)
    return True
