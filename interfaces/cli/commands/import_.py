"""`nightwiki import`."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

import typer
from pydantic import ValidationError

from connectors.import_report import ImportReport
from connectors.importer import ImportOptions
from interfaces.cli.options import HomeOption
from interfaces.cli.ruling import ruler
from interfaces.cli.suggesting import suggested
from interfaces.cli.terminal import progress_bar, say
from interfaces.cli.wording import listed
from nightwiki.config.settings import DateOrder, Settings
from nightwiki.errors import UsageError
from nightwiki.home import Home
from nightwiki.model.counting import counted
from nightwiki.model.scope import TEAM, Scope


def import_(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files, folders or ZIPs.")],
    date_order: Annotated[DateOrder | None, typer.Option(help="How to read 03/04/2026.")] = None,
    timezone: Annotated[str | None, typer.Option(metavar="ZONE", help="The zone of times that name none.")] = None,
    private: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Take in this private channel. Repeat for more.")
    ] = None,
    site: Annotated[str | None, typer.Option(metavar="URL", help="Where the export came from, for links.")] = None,
    user: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Whose memory transcripts go to. Default: git's user.name, else your login."),
    ] = None,
    agent: Annotated[str | None, typer.Option(metavar="NAME", help="Put transcripts in this agent's memory.")] = None,
    shared: Annotated[bool, typer.Option("--shared", help="Put transcripts in the team's shared memory.")] = False,
    home: HomeOption = None,
) -> None:
    """Store records from exports, documents or record files, and agents' transcripts."""
    from connectors.importing import import_paths

    opened = Home.open(home)
    settings = _overridden(opened.settings, date_order, timezone)
    options = ImportOptions(settings, tuple(private or ()), _address(site), _scope(user, agent, shared))
    # A script that writes a record file each day writes an empty one on a quiet day.
    paths = [path for path in paths if not (path.suffix == ".jsonl" and path.is_file() and not path.stat().st_size)]
    with progress_bar("Importing") as show:
        stored = 0

        def progress(more: int) -> None:
            nonlocal stored
            stored += more
            show(f"Importing: {counted(stored, 'record')}", 0, 0)

        report = import_paths(opened, paths, options, progress)
    _show(report, home)
    if report.faults:
        raise typer.Exit(1)


def _overridden(settings: Settings, date_order: DateOrder | None, timezone: str | None) -> Settings:
    try:
        zone = Settings(timezone=timezone).timezone if timezone else settings.timezone
    except ValidationError:
        raise UsageError(f"--timezone: {timezone!r} is not a time zone; use a name such as Europe/Berlin.") from None
    return settings.model_copy(update={"timezone": zone, "date_order": date_order or settings.date_order})


def _scope(user: str | None, agent: str | None, shared: bool) -> Scope | None:
    if (user is not None) + (agent is not None) + shared > 1:
        raise UsageError("Give only one of --user, --agent and --shared: a session goes to one memory.")
    if shared:
        return TEAM
    if user is None and agent is None:
        # Nobody's name is needed unless there is a transcript.
        with suppress(UsageError):
            return Scope("user", ruler(None).author)
        return None
    scope = Scope("user", user) if user is not None else Scope("agent", agent or "")
    if not scope.owner:
        raise UsageError(f"--{scope.kind} needs a name.")
    return scope


def _whose(scope: Scope) -> str:
    if scope.kind == "shared":
        return "the shared memory, which the whole team reads"
    if scope.kind == "agent":
        return f"the memory of the agent {scope.owner}, which all its users share"
    return f"the private memory of the user {scope.owner}"


def _address(site: str | None) -> str | None:
    if site is None:
        return None
    try:
        parts = urlsplit(site if "://" in site else f"https://{site}")
        if parts.scheme in ("http", "https") and parts.hostname and "@" not in parts.netloc and " " not in site:
            return parts.geturl().rstrip("/")
    except ValueError:
        pass
    raise UsageError("--site takes an address such as https://acme.slack.com, with no user or password in it.")


def _show(report: ImportReport, home: Path | None) -> None:
    for source, counts in sorted(report.sources.items()):
        found = ", ".join(counted(number, kind) for kind, number in counts.kinds.most_common())
        threads = f" ({counted(counts.threads, 'thread')})" if counts.threads else ""
        stored = {"new": counts.new, "edited": counts.edited, "already stored": counts.unchanged}
        say((source, "bold"), f": {found}{threads}. {listed(stored | {'kept erased': counts.refused})}.")
    for scope, sessions in report.sessions.items():
        stored = {"new": sessions.new, "grown": sessions.grown, "already stored": sessions.unchanged}
        found = counted(sum(stored.values()), "session")
        say(("transcripts", "bold"), f": {found} in {_whose(scope)}. {listed(stored)}.")
    if report.sessions and report.sources and TEAM not in report.sessions:
        say("The other records are in the shared wiki.")
    for group in report.skipped:
        label = ("Could not read", "red") if group.fault else ("Left out", "dim")
        say(label, f" {group.count:,}: {group.reason}")
        for place in group.places if group.fault else group.places[:1]:
            say((f"  {place}", "dim"))
    learned = any(sessions.new or sessions.grown for sessions in report.sessions.values())
    if learned or any(counts.new_versions for counts in report.sources.values()):
        say(f"Next, `{suggested('run', home)}` reads them.")
    else:
        say("Nothing new was stored.")
