"""All the questions, in order. Nothing is written, so stopping leaves nothing behind."""

import os
from pathlib import Path
from typing import Any

import typer
from pydantic import ValidationError

from connectors.slack.names import Payload, is_private
from interfaces.cli.new_home import Choices
from interfaces.cli.terminal import say
from interfaces.first_hour.asking import Secrets, ask, step
from interfaces.first_hour.reader import ask_model
from interfaces.first_hour.workspace import Workspace, ask_audience, ask_channels, ask_days, ask_workspace, label
from nightwiki.config.settings import Settings
from nightwiki.errors import UsageError
from nightwiki.model.counting import counted


def interview(folder: Path, slack_url: str | None) -> Choices:
    say(f"A few questions, and then a home in {folder}. Ctrl-C stops, and makes nothing.")
    secrets, tables = Secrets(folder), dict[str, dict[str, Any]]()
    timezone = ask("The team's time zone", _zone, _zone_here())
    workspace = ask_workspace(secrets, slack_url)
    if workspace is None:
        return Choices(timezone, {"model": ask_model(secrets)}, secrets.typed)
    chosen, days = ask_channels(workspace), ask_days()
    slack = {
        "channels": [label(channel) for channel in chosen if not is_private(channel)],
        "private_channels": [label(channel) for channel in chosen if is_private(channel)],
        "history_days": days,
        "base_url": slack_url,
    }
    tables["slack"] = {key: value for key, value in slack.items() if value}
    tables["model"] = ask_model(secrets)
    tables["digest"] = ask_audience(workspace, chosen)
    _show_plan(workspace, chosen, days, tables["model"].get("name"))
    typer.confirm("Make the home, and fetch these channels", default=True, abort=True)
    return Choices(timezone, tables, secrets.typed)


def _show_plan(workspace: Workspace, chosen: list[Payload], days: int, model: str | None) -> None:
    step("What will be read")
    say(f"The last {counted(days, 'day')} of {', '.join(map(label, chosen))}. No other channel, and no direct message.")
    if private := [label(channel) for channel in chosen if is_private(channel)]:
        say((f"Private, but quoted for all who read the wiki or the digest: {', '.join(private)}.", "yellow"))
    if joined := [label(channel) for channel in chosen if workspace.joins(channel)]:
        say(f"The app will join {', '.join(joined)}, which their members see.")
    if model:
        say(f"Nothing goes to {model} until you have seen what it will cost.")


def _zone(name: str) -> str:
    try:
        return Settings(timezone=name).timezone
    except ValidationError:
        raise UsageError(f"{name} is not a time zone. Use a name such as Europe/Berlin.") from None


def _zone_here() -> str:
    try:
        return _zone(os.environ.get("TZ") or str(Path("/etc/localtime").resolve()).partition("zoneinfo/")[2])
    except UsageError:
        return "UTC"
