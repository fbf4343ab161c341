"""Undoing a ruling, and counting those that stand."""

from dataclasses import replace

import sqlalchemy as sa

from nightwiki.errors import UsageError
from nightwiki.home import Home
from nightwiki.ledger.corrections import ERASED, load_correction
from nightwiki.ledger.schema import corrections
from nightwiki.rulings.enacting import By, Ruling, one_line, take_effect
from nightwiki.updating.binding import bind_corrections


def undo(home: Home, name: str, by: By) -> Ruling:
    """`name` is a correction's id, such as R4. Undoing it twice changes nothing."""
    with home.ledger.lease(), home.ledger.write() as connection:
        correction = load_correction(connection, name.strip().upper())
        if correction is None:
            raise UsageError(f"There is no correction called {name[:40]!r}. Their ids look like R4.")
        if correction.undone:
            return Ruling(correction, repeated=True)
        claims = [c for bound in bind_corrections(connection) if bound.correction == correction for c in bound.claims]
        undone = replace(correction, undone=by.at, undone_by=one_line(by.author, 200))
        return take_effect(connection, home.settings, undone, claims)


def count_rulings(connection: sa.Connection) -> dict[str, int]:
    """Those that were not undone, by kind: answer, dismiss, merge, mute, retract, snooze, split."""
    kind = corrections.c.kind
    query = sa.select(kind, sa.func.count()).where(kind != ERASED, corrections.c.undone.is_(None))
    return {name: count for name, count in connection.execute(query.group_by(kind).order_by(kind))}
