"""`nightwiki digest`."""

import sys
from json import dumps
from typing import Annotated

import typer

from interfaces.cli.digest_view import show_digest
from interfaces.cli.options import HomeOption, JsonOption
from interfaces.cli.terminal import complain
from nightwiki.digest.lines import Digest
from nightwiki.errors import UsageError
from nightwiki.home import Home
from nightwiki.model.counting import counted


def digest(
    send: Annotated[bool, typer.Option("--send", help="Deliver it: to the wiki, and to Slack if configured.")] = False,
    json: JsonOption = False,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print it as Markdown.")] = False,
    home: HomeOption = None,
) -> None:
    """Print the digest that is due, or deliver it."""
    if json and markdown:
        raise UsageError("Choose one of --json and --markdown.")
    opened = Home.open(home)
    if not send:
        from nightwiki.digest.due import due_digest

        _print(due_digest(opened), json=json, markdown=markdown)
        return
    from assets.delivering import deliver
    from assets.hearing import hear_rulings

    heard = hear_rulings(opened)
    delivered = deliver(opened)
    _print(delivered.digest, json=json, markdown=markdown)
    done = [f"Archived as wiki/{path}." for path in delivered.paths]
    done += [f"Posted {counted(delivered.messages, 'message')} to Slack."] if delivered.messages else []
    done += [f"Answered {counted(heard.answered, 'ruling')} in Slack."] if heard.answered else []
    print(" ".join(done) or "Nothing to deliver.", file=sys.stderr)
    for fault in (*heard.faults, *delivered.faults):
        complain(fault)
    if heard.faults or delivered.faults:
        raise typer.Exit(1)


def _print(digest: Digest, *, json: bool, markdown: bool) -> None:
    from nightwiki.digest.markdown import to_markdown
    from nightwiki.digest.shapes import digest_json

    if json:
        print(dumps(digest_json(digest), indent=2))
    elif markdown:
        print(to_markdown(digest), end="")
    else:
        show_digest(digest)
