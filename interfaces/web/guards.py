"""What stands between other sites and this one: the Host check, the content policy, and proof that a form is ours."""

import re
import secrets
from collections.abc import Collection, Mapping
from urllib.parse import parse_qsl

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

FORM_COOKIE = "nightwiki_form"
LARGEST_FORM = 200_000
LOOPBACK_NAMES = ("localhost", "127.0.0.1", "[::1]")
_POLICY = "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'"
_HEADERS = {
    "Content-Security-Policy": f"{_POLICY}; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_FOREIGN = (
    "This server does not answer to that name. If it should, add the name to `hosts` under [web] in nightwiki.toml."
)


def guarded(app: ASGIApp, hosts: Collection[str]) -> ASGIApp:
    """A foreign name may be a site that has pointed itself at this address, to read it through a visitor's browser."""

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        asked = "" if scope["type"] == "lifespan" else re.sub(r":\d+$", "", Headers(scope=scope).get("host", ""))
        known = scope["type"] == "lifespan" or asked.lower() in hosts
        await (app if known else PlainTextResponse(_FOREIGN, 400))(scope, receive, send_with_headers)

    return guard


async def read_form(request: Request) -> dict[str, str]:
    body = b""
    async for piece in request.stream():
        if len(body := body + piece) > LARGEST_FORM:
            raise HTTPException(413, "That is too much text for one form.")
    return dict(parse_qsl(body.decode(errors="replace")))


def form_secret(request: Request) -> str:
    kept = request.cookies.get(FORM_COOKIE, "")
    return kept if re.fullmatch(r"[0-9a-f]{32}", kept) else secrets.token_hex(16)


def is_our_form(request: Request, form: Mapping[str, str]) -> bool:
    """A neighbour on another port or subdomain can set our cookie, so the browser is asked where the form was too."""
    if site := request.headers.get("sec-fetch-site"):
        here = site == "same-origin"
    else:
        origin = request.headers.get("origin")
        here = origin is None or origin.partition("://")[2].lower() == request.headers["host"].lower()
    return here and secrets.compare_digest(form.get("csrf", "").encode(), form_secret(request).encode())
