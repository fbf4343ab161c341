import os
import socket
import sys
import threading
import time
from contextlib import asynccontextmanager

import anyio
import httpx
import httpx2
import jsonschema
import pytest
import uvicorn
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from starlette.responses import PlainTextResponse

from interfaces.mcp.http import with_mcp
from nightwiki import Memory
from nightwiki.memory.tokens import issue_token, revoke_token
from nightwiki.model.identity import Identity
from tests.memory.world import GLAZE, NOW
from tests.scripted import record, run_night
from wiki_repo.publishing import publish_wiki

RULE = {"text": "Give temperatures in cones", "kind": "rule", "applies_to": GLAZE}


async def ask(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    return ("ERROR " if result.is_error else "") + result.content[0].text


def test_over_stdio(home):
    run_night(home, [record("m1", "Kiln / limit is 4")])
    publish_wiki(home, NOW.date())
    arguments = ["-m", "interfaces.cli", "mcp", "--home", str(home.path), "--user", "Ada", "--share"]

    async def session():
        async with Client(
            StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
        ) as client:
            tools = (await client.list_tools()).tools
            assert [(t.name, t.input_schema) for t in tools] == [
                (t["name"], t["input_schema"]) for t in Memory.tools("anthropic")
            ]
            assert (await ask(client, "remember", **RULE)).startswith("Done: M")
            assert "ERROR Wrong arguments" in await ask(client, "context", task=GLAZE, user="Ben")
            assert await ask(client, "correct", id="F1", text="5") == "Done: R1"
            assert "limit: 5" in await ask(client, "read", key="knowledge/projects/kiln.md")

    anyio.run(session)
    assert RULE["text"] in Memory(home, user="Ada").context(GLAZE).text


@pytest.fixture
def url(home):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(
            uvicorn.Config(with_mcp(PlainTextResponse("web"), home), lifespan="off", log_level="error")
        )
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        while not server.started and thread.is_alive():
            time.sleep(0.01)
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        server.should_exit = True
        thread.join()


@asynccontextmanager
async def connected(url, token, mode, **headers):
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}", **headers}) as http,
        Client(streamable_http_client(url, http_client=http), mode=mode) as client,
    ):
        yield client


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_over_http_each_token_has_its_own_memory(home, url, mode):
    (ada, grant), (ben, _) = (issue_token(home, Identity(name)) for name in ("Ada", "Ben"))

    async def sessions():
        async with connected(url, ada, mode) as first, connected(url, ben, mode) as second:
            await ask(first, "remember", **RULE)
            assert RULE["text"] in await ask(first, "context", task=GLAZE)
            assert RULE["text"] not in await ask(second, "context", task=GLAZE)
            assert "not been granted" in await ask(second, "remember", text="x", scope="shared")
        async with connected(url, ada, mode, **{"Nightwiki-Incognito": "1"}) as hidden:
            assert "incognito" in await ask(hidden, "remember", text="x")

    anyio.run(sessions)
    with home.ledger.write() as connection:
        revoke_token(connection, grant.id)
    for headers in ({}, {"Authorization": f"Bearer {ada}"}, {"Authorization": f"Basic {ben}"}):
        assert httpx.post(url, json={}, headers=headers).status_code == 401
    assert httpx.get(url.removesuffix("mcp")).text == "web"


def test_the_function_definitions_are_valid_and_name_no_identity():
    functions = [tool["function"] for tool in Memory.tools()]
    for function in functions:
        jsonschema.Draft202012Validator.check_schema(function["parameters"])
        assert len(function["description"]) > 40
        assert not {"user", "agent", "owner", "profile", "may_share"} & function["parameters"]["properties"].keys()
    assert len(functions) == 10
