"""The visitor's own memory. Whose it is follows from the sign-in alone, never from an address or a form."""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from starlette.background import BackgroundTask
from starlette.exceptions import HTTPException
from starlette.responses import Response

from interfaces.web.visits import View, Visit
from nightwiki.errors import UsageError
from nightwiki.ledger import schema
from nightwiki.ledger.entries import list_entries, load_entries
from nightwiki.ledger.retrievals import load_usefulness
from nightwiki.ledger.sessions import load_episodes
from nightwiki.memory import remembering, tending
from nightwiki.memory.access import Access
from nightwiki.memory.guides import written_skills
from nightwiki.model.entry import ENTRY_ID, Entry
from nightwiki.model.identity import Identity
from wiki_repo.memory.publishing import publish_own

PER_PAGE = 40
TURNS_PER_PAGE = 100
_NOT_YOURS = "Your memory holds nothing with that id."


def _private(view: Callable[[Visit, Access], Response]) -> View:
    def signed(visit: Visit) -> Response:
        if not visit.site.door.opens_memory_to(visit.visitor):
            reason = "Several people use this home, so each signs in to see their own memory."
            return visit.page("sign_in", 401, next="/memory", reason=reason)
        return view(visit, Access(visit.home, Identity(visit.visitor.name), datetime.now(UTC), by_hand=True))

    return signed


@_private
def shelves(visit: Visit, access: Access) -> Response:
    held = tending.holdings(access)
    standing = [entry for entry, _ in held.entries if entry.holds(access.now)]
    flagged = {entry.id for entry, use in held.entries if use.flagged}
    episodes = {entry.id for entry, _ in held.entries if entry.kind == "episode"}
    everything: dict[str, list[Any]] = {
        "review": [entry for entry in standing if entry.id in flagged],
        "rules": [entry for entry in standing if entry.kind == "rule" and not entry.due],
        "reminders": [entry for entry in standing if entry.due],
        "facts": [entry for entry in standing if entry.kind == "fact"],
        "sessions": [
            *(name for name in reversed(held.unread) if name not in episodes),
            *(entry for entry in standing if entry.kind == "episode"),
        ],
        "skills": [*held.skills, *written_skills(visit.home, [access.own], access.profile)],
        "past": [entry for entry, _ in held.entries if not entry.holds(access.now)],
    }
    shelf = visit.asked("show") or next((name for name, items in everything.items() if items), "rules")
    if shelf not in everything:
        raise UsageError(f"“show” takes one of: {', '.join(everything)}.")
    page = visit.number("page") or 1
    items = everything[shelf][(page - 1) * PER_PAGE :][:PER_PAGE]
    with visit.home.ledger.read() as connection:
        unread = load_episodes(connection, [access.own], [item for item in items if isinstance(item, str)])
    values = {
        "counts": {name: len(each) for name, each in everything.items()},
        "entries": {entry.id: entry for entry, _ in held.entries},
        "more": len(everything[shelf]) > page * PER_PAGE,
        "unread": unread,
        "flagged": flagged,
    }
    return visit.page("memory", 200, now=access.now, off=held.off, shelf=shelf, items=items, page=page, **values)


@_private
def entry(visit: Visit, access: Access) -> Response:
    return _story(visit, access, visit.request.path_params["name"])


@_private
def switch(visit: Visit, access: Access) -> Response:
    wanted = visit.form.get("memory")
    if wanted == "erase" and visit.form.get("sure"):
        tending.erase(access, access.own)
        publish_own(visit.home, access.own)
        return visit.go("/memory", did=wanted)
    if wanted not in ("on", "off"):
        raise UsageError("Memory is switched on or off, or erased once you have ticked the box.")
    tending.switch(access, on=wanted == "on")
    return visit.go("/memory")


@_private
def change(visit: Visit, access: Access) -> Response:
    name, action = visit.request.path_params["name"], visit.form.get("action")
    with visit.home.ledger.read() as connection:
        if not (ENTRY_ID.fullmatch(name) and load_entries(connection, [access.own], [name])):
            raise HTTPException(404, _NOT_YOURS)
    try:
        if action == "edit":
            name = remembering.reword(access, name, visit.form.get("words", "")).id
        elif action == "restore":
            remembering.restore(access, name)
        elif action in ("delete", "done"):
            remembering.end(access, name, "done" if action == "done" else "deleted")
        else:
            raise UsageError("That form names no change.")
    except UsageError as error:
        return _story(visit, access, name, str(error))
    response = visit.go(f"/memory/{name}", did=action)
    response.background = BackgroundTask(publish_own, visit.home, access.own)  # agents read the ledger, not the files
    return response


def _story(visit: Visit, access: Access, name: str, fault: str | None = None) -> Response:
    if not ENTRY_ID.fullmatch(name):
        raise HTTPException(404, _NOT_YOURS)
    own, page = [access.own], visit.number("page") or 1
    with visit.home.ledger.read() as connection:
        found, episode = (
            load_entries(connection, own, [name]).get(name),
            load_episodes(connection, own, [name]).get(name),
        )
        if not (found or episode):
            raise HTTPException(404, _NOT_YOURS)
        naming: list[Entry] = list_entries(connection, own, schema.entries.c.body.contains(name))
        use = load_usefulness(connection, [name])[name]
    values = {
        "earlier": [each for each in naming if each.successor == name],
        "taught": [each for each in naming if episode and each.id != name and each.status != "deleted"],
        "first_turn": (page - 1) * TURNS_PER_PAGE,
        "last_turn": page * TURNS_PER_PAGE,
        "now": access.now,
        "page": page,
    }
    return visit.page(
        "memory_entry", 400 if fault else 200, entry=found, episode=episode, use=use, fault=fault, **values
    )
