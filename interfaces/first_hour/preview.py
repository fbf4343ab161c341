"""A new home's first reading of Slack, and the digest that comes of it. Nothing is posted."""

import typer

from connectors.registry import open_source
from connectors.source import SourceError
from connectors.syncing import sync
from interfaces.cli.digest_view import show_digest
from interfaces.cli.night_report import run_and_report, show_estimate
from interfaces.cli.terminal import progress_bar, say
from interfaces.first_hour.asking import step, warn
from nightwiki.digest.due import due_digest
from nightwiki.errors import NightwikiError
from nightwiki.home import Home
from nightwiki.model.counting import counted

FAILURES_SHOWN = 5


def preview(home: Home) -> bool:
    """False if the user would rather not have it read now."""
    step("What it will cost")
    _fetch(home)
    show_estimate(home)
    model = home.settings.model
    if not typer.confirm(f"Send them to {model.name}" if model else "Read them now", default=model is None):
        return False
    with progress_bar("Starting"):
        from assets.night import today
        from orchestration.running import run_update

    night = today(home.settings)
    say()
    run_and_report(home, night, lambda: run_update(home, night))
    step("A preview of the first digest, which covers the past week. Nothing was posted.")
    say()
    show_digest(due_digest(home))
    return True


def _fetch(home: Home) -> None:
    try:
        with progress_bar("Fetching from Slack"):
            report = sync(home, open_source(home, "slack"))
    except SourceError as error:
        raise NightwikiError(f"Slack was not read: {error}") from None
    say(f"Fetched {counted(report.counts.new, 'message')}.")
    for reason in list(report.failures.values())[:FAILURES_SHOWN]:
        warn(reason)
