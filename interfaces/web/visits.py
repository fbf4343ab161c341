"""A visit: one request that has passed the guards, and the ways to answer it."""

import secrets
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

import jinja2
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import URL
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from assets.plain_errors import plain_error
from interfaces.web.addresses import inside
from interfaces.web.clerk import Clerk
from interfaces.web.guards import FORM_COOKIE, form_secret, is_our_form, read_form
from interfaces.web.notices import notices_for
from interfaces.web.visitors import Door, Visitor
from nightwiki.errors import UsageError
from nightwiki.home import Home
from nightwiki.queries.inbox import count_conflicts

COOKIE_SECONDS = 30 * 86_400


@dataclass(frozen=True, slots=True)
class Site:
    home: Home
    door: Door
    clerk: Clerk
    templates: jinja2.Environment


@dataclass
class Visit:
    site: Site
    request: Request
    form: Mapping[str, str]
    signed: Visitor | None = None

    @property
    def home(self) -> Home:
        return self.site.home

    @property
    def visitor(self) -> Visitor:
        assert self.signed
        return self.signed

    @property
    def here(self) -> str:
        """Where a form on this page returns to."""
        if self.request.method == "POST":
            return inside(self.form.get("next", "/"))
        return self.link()

    def link(self, **changed: object) -> str:
        """This page, with other parameters."""
        given = {**self.request.query_params, "ruled": None, **changed}
        query = urlencode({name: value for name, value in given.items() if value})
        return inside(self.request.scope["raw_path"].decode("latin-1") + (f"?{query}" if query else ""))

    def asked(self, name: str) -> str:
        return self.request.query_params.get(name, "").replace("\0", "").strip()

    def number(self, name: str) -> int | None:
        given = self.asked(name)
        if given and not (given.isascii() and given.isdigit() and len(given) < 9 and int(given)):
            raise UsageError(f"“{name}” takes a number from 1 up.")
        return int(given) if given else None

    def page(self, template: str, status: int = 200, **values: Any) -> Response:
        if self.signed and status < 500:
            with self.home.ledger.read() as connection:
                values["open_conflicts"] = count_conflicts(connection)
                values["notices"] = notices_for(connection, self.site.clerk, self.signed.name, self.asked("ruled"))
        secret = form_secret(self.request)
        common = {"visit": self, "csrf": secret, "nonce": secrets.token_hex(8)}
        response = HTMLResponse(self.site.templates.get_template(f"{template}.html").render(common | values), status)
        if secret != self.request.cookies.get(FORM_COOKIE):
            self.set_cookie(response, FORM_COOKIE, secret)
        return response

    def go(self, address: str, **parameters: str) -> Response:
        return RedirectResponse(str(URL(inside(address)).include_query_params(**parameters)), 303)

    def set_cookie(self, response: Response, name: str, value: str) -> None:
        headers = self.request.headers
        secure = headers.get("origin", "").startswith("https:") or headers.get("x-forwarded-proto") == "https"
        response.set_cookie(name, value, COOKIE_SECONDS, httponly=True, samesite="lax", secure=secure)


View = Callable[[Visit], Response]


def endpoint(site: Site, view: View, *, public: bool = False) -> Callable[[Request], Awaitable[Response]]:
    def answer(visit: Visit) -> Response:
        try:
            visit.signed = site.door.visitor(visit.request)
            if visit.request.method == "POST" and not is_our_form(visit.request, visit.form):
                raise HTTPException(403, "That form did not come from this site. Go back, reload it and try again.")
            if not (visit.signed or public):
                return visit.page("sign_in", 401, next=visit.here)
            return view(visit)
        except HTTPException as error:
            return visit.page("problem", error.status_code, code=error.status_code, message=error.detail)
        except Exception as error:
            if (plain := plain_error(error)) is None:
                raise
            code = 400 if isinstance(plain, UsageError) else 503
            message = str(plain) if visit.signed else "The server cannot use its ledger."
            return visit.page("problem", code, code=code, message=message)

    async def handle(request: Request) -> Response:
        form = await read_form(request) if request.method == "POST" else {}
        return await run_in_threadpool(answer, Visit(site, request, form))

    return handle
