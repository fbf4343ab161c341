"""What the ledger remembers of the wiki."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import sqlalchemy as sa

from nightwiki.config.settings import Settings
from nightwiki.ledger.bodies import from_body, to_body
from nightwiki.ledger.marks import get_mark, set_mark
from nightwiki.ledger.schema import pages
from nightwiki.ledger.statements import delete_in, upsert
from nightwiki.ledger.work import Waiting, acknowledge, enqueue, waiting
from nightwiki.model.fingerprint import fingerprint
from wiki_repo.pages.outline import Outline

_TAKEN = "staged:"


@dataclass(frozen=True, slots=True)
class Position:
    """How far the wiki has come."""

    head: str | None = None
    """The commit that the outlines describe. None while files are being written, so that a kill shows."""
    sequence: int = 0
    layout: str = ""
    overviews: list[str] = field(default_factory=list)
    """The generated files that belong to no subject."""
    digests: str = ""
    """A fingerprint of those that the index lists."""
    begun: list[str] = field(default_factory=list)
    """The files that a killed commit may have written."""


def load_position(connection: sa.Connection) -> Position:
    body = get_mark(connection, "wiki")
    return from_body(Position, body) if body else Position()


def save_position(connection: sa.Connection, position: Position) -> None:
    set_mark(connection, "wiki", to_body(position))


def load_outlines(connection: sa.Connection) -> dict[str, Outline]:
    return {path: from_body(Outline, body) for path, body in connection.execute(pages.select())}


def save_outlines(connection: sa.Connection, outlines: Iterable[Outline], gone: Iterable[str]) -> None:
    delete_in(connection, pages.c.path, gone)
    upsert(connection, pages, [{"path": each.subject.page, "body": to_body(each)} for each in outlines])


def waiting_pages(connection: sa.Connection) -> set[str]:
    return {item.key.removeprefix(_TAKEN) for item in waiting(connection, "page")}


def taken_by(connection: sa.Connection) -> str | None:
    """The fingerprint of the manifest that is staged, on whichever machine, and not yet committed."""
    return get_mark(connection, "wiki staged") or None


def take_work(connection: sa.Connection, manifest: str) -> None:
    """It goes on waiting under another key, so that the same work arriving again outlives the commit."""
    fresh = [item for item in waiting(connection, "page") if not item.key.startswith(_TAKEN)]
    acknowledge(connection, "page", [item.key for item in fresh])
    enqueue(connection, "page", [Waiting(_TAKEN + item.key, item.cause) for item in fresh])
    set_mark(connection, "wiki staged", manifest)


def finish_work(connection: sa.Connection) -> None:
    acknowledge(connection, "page", [item.key for item in waiting(connection, "page") if item.key.startswith(_TAKEN)])
    set_mark(connection, "wiki staged", "")


def layout_of(settings: Settings) -> str:
    """When this changes, every page may look different."""
    return fingerprint(settings.timezone, settings.wiki.wikilinks, _page_code())


@cache
def _page_code() -> list[str]:
    here = Path(__file__).parent
    files = sorted([*here.glob("pages/*.py"), *here.glob("templates/*.jinja")])
    return [file.read_text(encoding="utf-8") for file in files]
