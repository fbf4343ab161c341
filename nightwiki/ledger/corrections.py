"""Storing and loading corrections."""

from collections.abc import Collection
from dataclasses import replace

import sqlalchemy as sa

from nightwiki.ledger.bodies import from_body, to_body
from nightwiki.ledger.schema import corrections
from nightwiki.ledger.statements import upsert
from nightwiki.model.correction import About, Correction, is_correction_id

ERASED = "erased"
"""The kind of a row that only keeps its id from being used again."""

_KEPT = sa.select(corrections.c.body).where(corrections.c.kind != ERASED).order_by(corrections.c.id)


def next_correction_id(connection: sa.Connection) -> str:
    """Under the lease."""
    return f"R{(connection.scalar(sa.select(sa.func.max(corrections.c.id))) or 0) + 1}"


def save_correction(connection: sa.Connection, correction: Correction) -> None:
    row = {name: getattr(correction, name) for name in ("kind", "about", "author", "at", "undone", "origin")}
    upsert(connection, corrections, [{"id": int(correction.id[1:]), **row, "body": to_body(correction)}])


def all_corrections(connection: sa.Connection) -> list[Correction]:
    """Oldest first, undone ones too."""
    return [from_body(Correction, body) for body in connection.scalars(_KEPT)]


def in_force(connection: sa.Connection, about: About) -> list[Correction]:
    query = _KEPT.where(corrections.c.about == about, corrections.c.undone.is_(None))
    return [from_body(Correction, body) for body in connection.scalars(query)]


def load_correction(connection: sa.Connection, name: str) -> Correction | None:
    body = connection.scalar(_KEPT.where(corrections.c.id == int(name[1:]))) if is_correction_id(name) else None
    return from_body(Correction, body) if body else None


def correction_from(connection: sa.Connection, origin: str) -> Correction | None:
    body = connection.scalar(_KEPT.where(corrections.c.origin == origin).limit(1))
    return from_body(Correction, body) if body else None


def erase_correction(connection: sa.Connection, correction: Correction) -> None:
    mine = corrections.update().where(corrections.c.id == int(correction.id[1:]))
    connection.execute(mine.values(kind=ERASED, author="", body=""))


def cut_anchors(connection: sa.Connection, erased: Collection[str]) -> list[Correction]:
    """Drop the anchors in erased records. Gives the corrections that this erases, as they rested on nothing else."""
    lost = []
    for correction in all_corrections(connection):
        groups = tuple(tuple(anchor for anchor in group if anchor.record not in erased) for group in correction.groups)
        if correction.key in erased or not all(groups):
            erase_correction(connection, correction)
            lost.append(correction)
        elif groups != correction.groups:
            save_correction(connection, replace(correction, groups=groups))
    return lost
