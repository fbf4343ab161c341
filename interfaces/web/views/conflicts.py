"""The inbox of open conflicts."""

from starlette.responses import Response

from interfaces.web.visits import Visit
from nightwiki.errors import UsageError
from nightwiki.queries.inbox import count_conflicts, subjects_named, urgent_conflicts

PER_PAGE = 20


def inbox(visit: Visit) -> Response:
    kind, page = visit.asked("kind") or None, visit.number("page") or 1
    if kind not in (None, "disputed", "stale"):
        raise UsageError("A conflict's kind is “disputed” or “stale”.")
    with visit.home.ledger.read() as connection:
        total, disputed = count_conflicts(connection), count_conflicts(connection, "disputed")
        counts = {None: total, "disputed": disputed, "stale": total - disputed}
        # A ruling can empty the last page, to which its visitor then returns.
        pages = max(1, -(-counts[kind] // PER_PAGE))
        page = min(page, pages)
        conflicts = urgent_conflicts(connection, kind, (page - 1) * PER_PAGE, PER_PAGE)
        subjects = subjects_named(connection, (conflict.subject for conflict in conflicts))
    return visit.page("inbox", conflicts=conflicts, subjects=subjects, counts=counts, kind=kind, page=page, pages=pages)
