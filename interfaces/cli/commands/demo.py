"""`nightwiki demo`."""

from pathlib import Path
from typing import Annotated

import typer

from interfaces.cli.digest_view import show_digest
from interfaces.cli.suggesting import suggested
from interfaces.cli.terminal import progress_bar, say
from nightwiki.digest.lines import Digest
from nightwiki.home import home_path
from nightwiki.ledger.facts import open_conflicts, standing_facts
from nightwiki.model.counting import counted


def demo(
    home: Annotated[
        Path, typer.Option("--home", metavar="DIR", help="A new folder, or an earlier demo's, which starts again.")
    ] = Path("nightwiki-demo"),
) -> None:
    """See a week at an invented company. Needs no key or account."""
    say("Five nights at Billfinch, an invented company: its Slack, GitHub, Notion, Jira, Drive and Figma.")
    with progress_bar("Starting"):
        from interfaces.demo.home import fresh_home, without_secrets
        from interfaces.demo.week import NIGHTS, play_night

    with without_secrets():
        opened = fresh_home(home_path(home))
        for night in NIGHTS:
            with progress_bar("Importing"):
                played = play_night(opened, night)
            with opened.ledger.read() as connection:
                facts, conflicts = len(list(standing_facts(connection))), len(open_conflicts(connection))
            standing = f"{counted(facts, 'fact')}, {counted(conflicts, 'open conflict')}"
            say((f"  {night:%a} {night.day} {night:%b}  read {counted(played.records, 'record')}: {standing}", "dim"))
    say()
    show_digest(played.delivered.digest)
    say()
    say(f"The wiki is a git repository of Markdown. Start at {opened.wiki / 'index.md'}")
    _suggest(played.delivered.digest, home)


def _suggest(digest: Digest, home: Path) -> None:
    first = next((line.id for line in digest.top if line.id), None)
    say("Try next:")
    for command in ("conflicts", f"why {first}" if first else "facts", 'search "when do recurring invoices launch"'):
        say((f"  {suggested(command, home)}", "bold"))
    say((f"  {suggested('serve', home)}", "bold"), ("   # all of it in a browser", "dim"))
    say("To connect an agent, have its MCP client start this (docs/agents.md):")
    say((f"  {suggested('mcp', home, anywhere=True)}", "bold"))
