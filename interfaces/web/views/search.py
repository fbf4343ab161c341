"""Search, with its filters."""

from dataclasses import fields
from datetime import date

from starlette.responses import Response

from interfaces.web.addresses import entry_url
from interfaces.web.visits import Visit
from nightwiki.errors import UsageError
from nightwiki.ledger.registry import follow
from nightwiki.queries import search as searching
from nightwiki.queries.filters import TYPES, Filters
from nightwiki.queries.inbox import subjects_named

RESULTS = 20
LONGEST = 500


def search(visit: Visit) -> Response:
    text = visit.asked("q")[:LONGEST]
    with visit.home.ledger.read() as connection:
        if known := follow(connection, text):
            return visit.go(entry_url(known))
    try:
        results, fault = searching.search(visit.home, text, RESULTS, _filters(visit)), None
    except UsageError as error:
        results, fault = [], str(error)
    with visit.home.ledger.read() as connection:
        subjects = subjects_named(connection, (result.fact.subject for result in results if result.fact))
    values = {"text": text, "results": results, "subjects": subjects, "fault": fault, "types": TYPES}
    narrowed = any(visit.asked(each.name) for each in fields(Filters))
    return visit.page("search", 400 if fault else 200, narrowed=narrowed, **values)


def _filters(visit: Visit) -> Filters:
    since, until = (_day(visit.asked(name)) for name in ("since", "until"))
    project, source, kind = (visit.asked(name)[:LONGEST] or None for name in ("project", "source", "type"))
    return Filters(since=since, until=until, project=project, source=source, type=kind)


def _day(text: str) -> date | None:
    try:
        day = date.fromisoformat(text) if text else None
    except ValueError:
        day = date.min
    if day and not 1900 <= day.year <= 2999:
        raise UsageError(f"“{text[:40]}” is not a day. Write it like 2026-03-05.")
    return day
