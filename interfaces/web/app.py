"""The ASGI application: its routes, inside the guards."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from interfaces.mcp.http import with_mcp
from interfaces.web.clerk import Clerk
from interfaces.web.guards import LOOPBACK_NAMES, guarded
from interfaces.web.templating import STATIC, open_templates
from interfaces.web.views import conflicts, digests, facts, memories, rulings, search, signing, sources, today, wiki
from interfaces.web.visitors import Door
from interfaces.web.visits import Site, View, endpoint

_PAGES: dict[str, View] = {
    "/digests/{day}.md": digests.digest,
    "/{path:path}.md": wiki.page,
    "/": today.today,
    "/search": search.search,
    "/conflicts": conflicts.inbox,
    "/conflicts/{name}": facts.entry,
    "/facts/{name}": facts.entry,
    "/record": facts.record,
    "/digests/": digests.archive,
    "/changes": digests.changes,
    "/rulings": rulings.corrections,
    "/sources": sources.sources,
    "/memory": memories.shelves,
    "/memory/{name}": memories.entry,
    "/{path:path}": wiki.folder,
}
_FORMS: dict[str, View] = {
    "/rulings": rulings.rule,
    "/rulings/discard": rulings.discard,
    "/memory": memories.switch,
    "/memory/{name}": memories.change,
}


def create_app(door: Door) -> ASGIApp:
    home = door.home
    site = Site(home, door, Clerk(home), open_templates(home.settings.zone))

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        site.clerk.open()
        yield
        await run_in_threadpool(site.clerk.close)

    routes = [
        *(Route(f"/static/{file.name}", _static) for file in STATIC.iterdir()),
        Route("/sign-in", endpoint(site, signing.sign_in, public=True), methods=["GET", "POST"]),
        Route("/sign-out", endpoint(site, signing.sign_out, public=True), methods=["POST"]),
        *(Route(path, endpoint(site, view), methods=["POST"]) for path, view in _FORMS.items()),
        *(Route(path, endpoint(site, view)) for path, view in _PAGES.items()),
    ]
    pages = Starlette(routes=routes, lifespan=lifespan)
    return guarded(with_mcp(pages, home), {*LOOPBACK_NAMES, *home.settings.web.hosts, bracketed(door.host.lower())})


def bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def _static(request: Request) -> Response:
    """The address of a style sheet changes with its content."""
    return FileResponse(STATIC / request.url.path.rpartition("/")[2], headers={"Cache-Control": "max-age=86400"})
