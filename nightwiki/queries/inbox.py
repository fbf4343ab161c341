"""Open conflicts, most urgent first, a page at a time."""

from collections.abc import Iterable

import sqlalchemy as sa

from nightwiki.ledger.bodies import from_body
from nightwiki.ledger.schema import conflicts, subjects
from nightwiki.ledger.statements import select_in
from nightwiki.model.fact import Conflict, Subject


def count_conflicts(connection: sa.Connection, kind: str | None = None) -> int:
    query = sa.select(sa.func.count()).where(conflicts.c.open)
    return connection.scalar(query.where(_field(connection, "kind") == kind) if kind else query) or 0


def urgent_conflicts(connection: sa.Connection, kind: str | None, skip: int, most: int) -> list[Conflict]:
    """Disputes before stale pages, likely false alarms last, and then the newest first."""
    its_kind = _field(connection, "kind")
    order = (its_kind, _field(connection, "doubtful").is_not(None), _field(connection, "since").desc(), conflicts.c.id)
    query = sa.select(conflicts.c.id).where(conflicts.c.open, *([its_kind == kind] if kind else []))
    ids = connection.scalars(query.order_by(*order).offset(skip).limit(most)).all()
    bodies = {
        name: body
        for name, body in select_in(connection, sa.select(conflicts.c.id, conflicts.c.body), conflicts.c.id, ids)
    }
    return [from_body(Conflict, bodies[name]) for name in ids]


def subjects_named(connection: sa.Connection, names: Iterable[str]) -> dict[str, Subject]:
    rows = select_in(connection, subjects.select(), subjects.c.named, set(names))
    return {row.named: Subject(row.name, row.kind, row.page) for row in rows}


def _field(connection: sa.Connection, name: str) -> sa.ColumnElement[str]:
    """The database reads it, which is far quicker than loading every conflict. Null where it has its default."""
    as_json = sa.cast if connection.dialect.name == "postgresql" else sa.type_coerce
    value: sa.ColumnElement[str] = as_json(conflicts.c.body, sa.JSON)[name].as_string()
    return value
