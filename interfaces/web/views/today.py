"""The home page: what needs a decision, and what changed."""

from starlette.responses import Response

from interfaces.web.views.sources import troubled
from interfaces.web.visits import Visit
from nightwiki.ledger.nights import last_night
from nightwiki.queries.inbox import subjects_named, urgent_conflicts
from nightwiki.queries.recent import latest_changes
from wiki_repo.browsing import list_digests

CONFLICTS = 4
CHANGES = 8
CHANGES_CONSIDERED = 100


def today(visit: Visit) -> Response:
    with visit.home.ledger.read() as connection:
        conflicts = urgent_conflicts(connection, None, 0, CONFLICTS)
        newest = {c.fact.id: c for c in reversed(latest_changes(connection, CHANGES_CONSIDERED)) if not c.conflict}
        changes = sorted(newest.values(), key=lambda c: (c.night, c.happened, c.sequence), reverse=True)[:CHANGES]
        subjects = subjects_named(connection, [*(c.subject for c in conflicts), *(c.fact.subject for c in changes)])
        night, unread = last_night(connection), troubled(connection, visit.home.settings)
    digest = next(iter(list_digests(visit.home.wiki)), None)
    return visit.page(
        "today", conflicts=conflicts, changes=changes, subjects=subjects, night=night, unread=unread, digest=digest
    )
