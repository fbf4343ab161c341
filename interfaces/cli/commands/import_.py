"""`nightwiki import`."""

from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

import typer
from pydantic import ValidationError

from connectors.import_report import ImportReport
from connectors.importer import ImportOptions
from interfaces.cli.options import HomeOption
from interfaces.cli.terminal import progress_bar, say
from interfaces.cli.wording import listed
from nightwiki.config.settings import DateOrder, Settings
from nightwiki.errors import UsageError
from nightwiki.home import Home
from nightwiki.model.counting import counted


def import_(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files, folders or ZIPs.")],
    date_order: Annotated[DateOrder | None, typer.Option(help="How to read 03/04/2026.")] = None,
    timezone: Annotated[str | None, typer.Option(metavar="ZONE", help="The zone of times that name none.")] = None,
    private: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Take in this private channel. Repeat for more.")
    ] = None,
    site: Annotated[str | None, typer.Option(metavar="URL", help="Where the export came from, for links.")] = None,
    home: HomeOption = None,
) -> None:
    """Store records from exports, documents or record files."""
    from connectors.importing import import_paths

    opened = Home.open(home)
    options = ImportOptions(_overridden(opened.settings, date_order, timezone), tuple(private or ()), _address(site))
    # A script that writes a record file each day writes an empty one on a quiet day.
    paths = [path for path in paths if not (path.suffix == ".jsonl" and path.is_file() and not path.stat().st_size)]
    with progress_bar("Importing") as show:
        stored = 0

        def progress(more: int) -> None:
            nonlocal stored
            stored += more
            show(f"Importing: {counted(stored, 'record')}", 0, 0)

        report = import_paths(opened, paths, options, progress)
    _show(report)
    if report.faults:
        raise typer.Exit(1)


def _overridden(settings: Settings, date_order: DateOrder | None, timezone: str | None) -> Settings:
    try:
        zone = Settings(timezone=timezone).timezone if timezone else settings.timezone
    except ValidationError:
        raise UsageError(f"--timezone: {timezone!r} is not a time zone; use a name such as Europe/Berlin.") from None
    return settings.model_copy(update={"timezone": zone, "date_order": date_order or settings.date_order})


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


def _show(report: ImportReport) -> None:
    for source, counts in sorted(report.sources.items()):
        found = ", ".join(counted(number, kind) for kind, number in counts.kinds.most_common())
        threads = f" ({counted(counts.threads, 'thread')})" if counts.threads else ""
        stored = {"new": counts.new, "edited": counts.edited, "already stored": counts.unchanged}
        say((source, "bold"), f": {found}{threads}. {listed(stored | {'kept erased': counts.refused})}.")
    for group in report.skipped:
        label = ("Could not read", "red") if group.fault else ("Left out", "dim")
        say(label, f" {group.count:,}: {group.reason}")
        for place in group.places if group.fault else group.places[:1]:
            say((f"  {place}", "dim"))
    if any(counts.new_versions for counts in report.sources.values()):
        say("Next, `nightwiki run` reads them.")
    else:
        say("Nothing new was stored.")
