"""A fact or a conflict with its evidence and timeline, and a record around one of its quotes."""

from itertools import islice

from starlette.exceptions import HTTPException
from starlette.responses import Response

from interfaces.web.visits import Visit
from nightwiki.ledger.registry import follow
from nightwiki.queries.context import in_context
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
        # The first quote of every side comes before the second of any.
        sides = conflict.sides if conflict else fact.answers
        firsts = (side.citations[rank] for rank in range(2) for side in sides if side.citations[rank:])
        quotes = [citation for citation in dict.fromkeys(firsts) if citation.source != "correction"]
        values = {
            "contexts": {c: in_context(connection, c.record, c.quote, c.at) for c in islice(quotes, QUOTES_OPENED)},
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
