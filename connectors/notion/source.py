"""Notion as a live source."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, closing

from connectors.notion.checks import findings
from connectors.notion.client import ItemError, NotionClient
from connectors.notion.convert import SOURCE
from connectors.notion.pulling import Pulling
from connectors.retrying import RetryPolicy
from connectors.source import Event, Finding, Pull, Source, SourceError
from nightwiki.config.notion import NotionSettings
from nightwiki.home import Home


def open_source(home: Home, retry: RetryPolicy | None = None) -> Source:
    if not (token := home.secrets.get("NOTION_TOKEN", "").strip()):
        raise SourceError("NOTION_TOKEN is not set")
    if not (token.isascii() and token.isprintable()):
        raise SourceError("NOTION_TOKEN holds a character that no token has; copy it again")
    return NotionSource(home.settings.notion or NotionSettings(), token, retry or RetryPolicy())


class NotionSource:
    name = SOURCE
    site = ""

    def __init__(self, settings: NotionSettings, token: str, retry: RetryPolicy) -> None:
        self.history_days, self.sweep_days = settings.history_days, settings.sweep_days
        self._settings, self._token, self._retry = settings, token, retry

    def _connect(self) -> AbstractContextManager[NotionClient]:
        return closing(NotionClient(self._token, self._settings.base_url, self._retry))

    def pull(self, request: Pull) -> Iterator[Event]:
        with self._connect() as client:
            try:
                yield from Pulling(client, self._settings, request).events()
            except ItemError as error:
                forbidden = error.status == 403
                reason = "the connection lacks the capability 'Read content'" if forbidden else str(error)
                raise SourceError(reason) from None

    def check(self) -> Iterator[Finding]:
        with self._connect() as client:
            yield from findings(client, self._settings)
