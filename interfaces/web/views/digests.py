"""Past digests, and what each night changed. The differences come from the ledger: git keeps what was forgotten."""

from contextlib import suppress
from datetime import date
from typing import Any

import sqlalchemy as sa
from starlette.responses import Response

from interfaces.web.markup.wiki import page_html
from interfaces.web.views import wiki
from interfaces.web.visits import Visit
from nightwiki.queries.inbox import subjects_named
from nightwiki.queries.recent import covered_on, latest_changes
from wiki_repo.browsing import list_digests, read_page

DIGESTS_PER_PAGE = 30
CHANGES_PER_PAGE = 60


def archive(visit: Visit) -> Response:
    paths, page = list_digests(visit.home.wiki), visit.number("page") or 1
    shown = paths[(page - 1) * DIGESTS_PER_PAGE :][:DIGESTS_PER_PAGE]
    headlines = (page_html((read_page(visit.home.wiki, path) or "").partition("\n")[0]).title for path in shown)
    rows = [(path, _day_of(path), headline) for path, headline in zip(shown, headlines, strict=True)]
    return visit.page("digests", rows=rows, page=page, more=len(paths) > page * DIGESTS_PER_PAGE)


def digest(visit: Visit) -> Response:
    path, paths = f"digests/{visit.request.path_params['day']}.md", list_digests(visit.home.wiki)
    if path not in paths or (day := _day_of(path)) is None:
        return wiki.show(visit, path)
    with visit.home.ledger.read() as connection:
        covered = covered_on(connection, day)
        moved = _moved(connection, visit, *covered) if covered else None
    later, _, earlier = [None, *paths, None][paths.index(path) :][:3]
    text = page_html(read_page(visit.home.wiki, path) or "")
    return visit.page("digest", text=text, moved=moved, earlier=earlier, later=later)


def changes(visit: Visit) -> Response:
    with visit.home.ledger.read() as connection:
        moved = _moved(connection, visit, 0, None)
    return visit.page("changes", moved=moved)


def _moved(connection: sa.Connection, visit: Visit, after: int, last: int | None) -> dict[str, Any]:
    until = min((bound for bound in (visit.number("until"), last) if bound is not None), default=None)
    found = latest_changes(connection, CHANGES_PER_PAGE + 1, after=after, until=until)
    shown, older = found[:CHANGES_PER_PAGE], found[CHANGES_PER_PAGE:]
    subjects = subjects_named(connection, (change.fact.subject for change in shown))
    return {"changes": shown, "subjects": subjects, "older": older[0].sequence if older else None}


def _day_of(path: str) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(path.removeprefix("digests/")[:10])
    return None
