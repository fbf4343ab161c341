"""Milestones and releases. Neither list can be asked for what changed."""

from collections.abc import Iterator

from connectors.github import convert
from connectors.github.client import stamp
from connectors.github.convert import Payload
from connectors.github.visit import Visit, guarded
from connectors.source import Event, Listing, Shelved


def read_milestones(visit: Visit) -> Iterator[Event]:
    listed = set()
    for row in visit.client.rows(f"{visit.path}/milestones", state="all"):
        listed.add(visit.repository.id_of("milestone", row["number"]))
        yield from guarded(f"{visit.admitted.name}: milestone {row['number']}", _wanted(visit, row))
    if visit.sweep:
        yield Listing(visit.shelf, frozenset(listed))


def read_releases(visit: Visit) -> Iterator[Event]:
    listed = set()
    for page in visit.client.pages(f"{visit.path}/releases"):
        for row in page:
            if not row.get("draft"):
                listed.add(visit.repository.id_of("release", row["id"]))
                yield from guarded(f"{visit.admitted.name}: release {row['id']}", _wanted(visit, row))
        # Drafts come first, then the newest. Edits further down wait for the sweep.
        is_old = all(row.get("published_at") and row["published_at"] < stamp(visit.since) for row in page)
        if is_old and not visit.sweep and visit.last_read:
            return
    if visit.sweep:
        yield Listing(visit.shelf, frozenset(listed))


def _wanted(visit: Visit, row: Payload) -> Iterator[Event]:
    record = (convert.milestone if visit.part == "milestones" else convert.release)(visit.repository, row)
    if record and visit.is_wanted(record.id, record.created or record.at, record.at, is_open=bool(record.living)):
        yield Shelved(visit.shelf, record)
