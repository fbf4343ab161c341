"""`nightwiki token`."""

import sys
from typing import Annotated

import typer

from interfaces.cli.identity import AgentOption, ProfileOption, ShareOption
from interfaces.cli.options import HomeOption
from interfaces.cli.terminal import say
from nightwiki.errors import UsageError
from nightwiki.home import Home
from nightwiki.model.identity import Identity


def token(
    user: Annotated[str | None, typer.Option("--user", metavar="NAME", help="Make a token for this user.")] = None,
    agent: AgentOption = None,
    profile: ProfileOption = None,
    share: ShareOption = False,
    revoke: Annotated[str | None, typer.Option("--revoke", metavar="ID", help="End this token.")] = None,
    home: HomeOption = None,
) -> None:
    """Make a token for the web view and MCP over HTTP. Without options, list them."""
    from nightwiki.memory.tokens import issue_token, list_grants, revoke_token

    if (user is None and (agent or profile or share)) or (user is not None and revoke):
        raise UsageError("Give --user NAME to make a token, or --revoke ID alone to end one.")
    opened = Home.open(home)
    if user is not None:
        secret, grant = issue_token(opened, Identity(user, agent, profile, share))
        print(f"Token {grant.id}, for {_described(grant.identity)}. It is shown only now:", file=sys.stderr)
        say(secret)
    elif revoke:
        with opened.ledger.write() as connection:
            grant = revoke_token(connection, revoke)
        say(f"Revoked {grant.id}, of {_described(grant.identity)}.")
    else:
        with opened.ledger.read() as connection:
            grants = list_grants(connection)
        for grant in grants:
            say((grant.id, "bold"), f"  {_described(grant.identity)}", (f"  made {grant.made:%Y-%m-%d}", "dim"))
        if not grants:
            say("No tokens. Make one with --user NAME.")


def _described(identity: Identity) -> str:
    parts = (
        identity.user,
        identity.agent and f"agent {identity.agent}",
        identity.profile and f"profile {identity.profile}",
        "may write to shared memory" if identity.may_share else None,
    )
    return ", ".join(filter(None, parts))
