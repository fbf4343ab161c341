"""Figma as a live source."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field

from connectors.figma.checks import findings
from connectors.figma.client import FigmaClient
from connectors.figma.convert import SOURCE
from connectors.figma.pulling import Pulling
from connectors.retrying import RetryPolicy
from connectors.source import Event, Finding, Pull, Source, SourceError
from nightwiki.config.figma import FigmaSettings
from nightwiki.home import Home


def open_source(home: Home, retry: RetryPolicy | None = None) -> Source:
    token = home.secrets.get("FIGMA_TOKEN", "").strip()
    if not (token and token.isascii() and token.isprintable()):
        raise SourceError("FIGMA_TOKEN holds a character that no token has" if token else "FIGMA_TOKEN is not set")
    settings = home.settings.figma or FigmaSettings()
    return FigmaSource(settings, token, retry or RetryPolicy(), settings.history_days, settings.sweep_days)


@dataclass
class FigmaSource:
    settings: FigmaSettings
    token: str = field(repr=False)
    retry: RetryPolicy
    history_days: int
    sweep_days: int
    name: str = SOURCE
    site: str = ""

    def pull(self, request: Pull) -> Iterator[Event]:
        with closing(FigmaClient(self.token, self.settings.base_url, self.retry)) as client:
            yield from Pulling(client, self.settings, request).events()

    def check(self) -> Iterator[Finding]:
        with closing(FigmaClient(self.token, self.settings.base_url, self.retry)) as client:
            yield from findings(client, self.settings)
