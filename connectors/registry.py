"""Which live sources there are, and opening one. Naming them loads no SDK."""

import re
from importlib import import_module
from importlib.metadata import entry_points

from connectors.source import Source, SourceError
from nightwiki.config.settings import Settings
from nightwiki.errors import UsageError
from nightwiki.home import CONFIG, Home

BUILT_IN = ("slack", "github", "notion", "jira", "drive", "figma")
GROUP = "nightwiki.sources"
_NAME = re.compile(r"[a-z][a-z0-9_]*")


def configured_sources(settings: Settings) -> list[str]:
    """Those with a table in `nightwiki.toml`."""
    for name in settings.sources:
        if name in BUILT_IN:
            raise UsageError(f"{CONFIG}: {name} is built in. Write [{name}] instead of [sources.{name}].")
        if not _NAME.fullmatch(name):
            raise UsageError(f"{CONFIG}: the source name {name!r} may hold only lower-case letters, digits and _.")
    return [name for name in BUILT_IN if getattr(settings, name) is not None] + sorted(settings.sources)


def known_sources(settings: Settings) -> list[str]:
    """Configured or not. One that is configured and not installed is here too, so that it fails in plain sight."""
    installed = sorted(name for name in entry_points(group=GROUP).names if _NAME.fullmatch(name))
    return list(dict.fromkeys([*BUILT_IN, *installed, *configured_sources(settings)]))


def open_source(home: Home, name: str) -> Source:
    if name in BUILT_IN:
        built_in: Source = import_module(f"connectors.{name}.source").open_source(home)
        return built_in
    offered = next(iter(entry_points(group=GROUP, name=name)), None)
    if offered is None:
        raise SourceError(f"no installed package provides the source '{name}' (entry point group {GROUP})")
    source: Source = offered.load()(home.settings.sources.get(name, {}), home.secrets)
    if source.name != name:
        raise SourceError(f"{offered.value} is registered as '{name}' but calls itself '{source.name}'")
    return source
