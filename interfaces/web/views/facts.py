"""A fact or a conflict with its evidence and timeline, and a record around one of its quotes."""

from collections.abc import Sequence

import sqlalchemy as sa
from starlette.exceptions import HTTPException
from starlette.responses import Response

from interfaces.web.visits import Visit
from nightwiki.ledger.registry import follow
from nightwiki.model.claim import Citation
from nightwiki.model.correction import SOURCE as CORRECTIONS
from nightwiki.model.fact import Answer, Side
from nightwiki.queries.context import Context, in_context
from nightwiki.queries.entry import corrections_of, load_entry
from nightwiki.queries.inbox import subjects_named
from nightwiki.queries.recent import latest_changes

QUOTES_OPENED = 4
"""Those that are shown in context. The others link to it."""
CHANGES = 12


def entry(visit: Visit) -> Response:
    name = visit.request.path_params["name"]
    with visit.home.ledger.read() as connection:
        known, found = follow(connection, name), load_entry(connection, name)
        if found is None:
            erased = HTTPException(410, f"{known} rested on text that has been erased.")
            raise erased if known else HTTPException(404, "There is no fact or conflict with that id.")
        fact, conflict = found.fact, found.conflict
        values = {
            "contexts": _contexts(connection, conflict.sides if conflict else fact.answers),
            "subjects": subjects_named(connection, [fact.subject]),
            "corrections": corrections_of(connection, fact.id),
            "changes": latest_changes(connection, CHANGES, fact=fact.id),
        }
    closed = known if known and known[0] == "C" and not (conflict and conflict.id == known) else None
    return visit.page("fact", 200, fact=fact, conflict=conflict, closed=closed, **values)


def record(visit: Visit) -> Response:
    with visit.home.ledger.read() as connection:
        context = in_context(connection, visit.asked("key"), visit.asked("quote"), messages=12, reach=3000)
    if context is None:
        raise HTTPException(404, "That record was deleted or erased, or was never stored.")
    return visit.page("record", context=context)


def _contexts(connection: sa.Connection, sides: Sequence[Side | Answer]) -> dict[Citation, Context]:
    """The first quote of every side comes before the second of any, which is left out if it can be seen already."""
    opened: dict[Citation, Context] = {}
    ranked = ((rank, side.citations[rank]) for rank in range(3) for side in sides if side.citations[rank:])
    for rank, citation in ranked:
        if len(opened) == QUOTES_OPENED:
            break
        shown = (excerpt for context in opened.values() for excerpt in context.excerpts)
        if citation.source == CORRECTIONS or (
            rank and any(citation.quote in e.text for e in shown if e.record.key == citation.record)
        ):
            continue
        context = in_context(connection, citation.record, citation.quote, citation.at)
        if context and any(excerpt.quoted for excerpt in context.excerpts):
            opened[citation] = context
    return opened
