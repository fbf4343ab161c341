"""`nightwiki mcp`."""

from typing import Annotated

import typer

from interfaces.cli.identity import AgentOption, ProfileOption, ShareOption, UserOption, user_name
from interfaces.cli.options import HomeOption
from nightwiki.home import Home


def mcp(
    user: UserOption = None,
    agent: AgentOption = None,
    profile: ProfileOption = None,
    share: ShareOption = False,
    incognito: Annotated[bool, typer.Option("--incognito", help="Read memory, but store and log nothing.")] = False,
    home: HomeOption = None,
) -> None:
    """Serve the wiki and one user's memory to an agent: MCP over stdio."""
    import anyio

    from interfaces.mcp.server import serve_stdio
    from nightwiki import Memory

    opened = Home.open(home)
    opened.ledger  # noqa: B018  A ledger that cannot be opened is refused at the start, not at the first call.
    memory = Memory(opened, user=user_name(user), agent=agent, profile=profile, may_share=share, incognito=incognito)
    anyio.run(serve_stdio, opened, memory)
