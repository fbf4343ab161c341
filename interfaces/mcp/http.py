"""MCP over HTTP. It keeps no session, so each request is answered for its own token."""

import anyio.to_thread
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from interfaces.mcp.server import Context, build_server
from nightwiki import Memory
from nightwiki.home import Home
from nightwiki.memory.tokens import identify
from nightwiki.model.identity import Identity

PATH = "/mcp"
INCOGNITO = "Nightwiki-Incognito"
_IDENTITY = "nightwiki.identity"


def with_mcp(app: ASGIApp, home: Home) -> ASGIApp:
    """A token is needed on loopback too. No cookie counts, so no web page can make a call."""

    def memory_of(context: Context) -> Memory:
        assert context.request
        who: Identity = context.request.scope[_IDENTITY]
        incognito = context.request.headers.get(INCOGNITO, "").strip().lower() not in ("", "0", "false", "no")
        return Memory(
            home, user=who.user, agent=who.agent, profile=who.profile, may_share=who.may_share, incognito=incognito
        )

    server = build_server(home, memory_of)

    async def route(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"].rstrip("/") != PATH:
            await app(scope, receive, send)
            return
        scheme, _, token = Headers(scope=scope).get("authorization", "").partition(" ")
        identity = await anyio.to_thread.run_sync(identify, home, token) if scheme.lower() == "bearer" else None
        if identity is None:
            reason = {
                "error": "Send `Authorization: Bearer TOKEN`, with a token made by `nightwiki token --user NAME`."
            }
            await JSONResponse(reason, 401, {"WWW-Authenticate": "Bearer"})(scope, receive, send)
        elif scope["method"] != "POST":
            await JSONResponse({"error": "This server opens no stream."}, 405, {"Allow": "POST"})(scope, receive, send)
        else:
            manager = StreamableHTTPSessionManager(server, json_response=True, stateless=True)
            async with manager.run():
                await manager.handle_request({**scope, _IDENTITY: identity}, receive, send)

    return route
