"""Google Drive as a live source."""

from collections.abc import Iterator
from pathlib import Path

from connectors.drive.checks import findings
from connectors.drive.client import Client
from connectors.drive.document import SOURCE
from connectors.drive.pulling import Puller
from connectors.drive.transport import KEY_VARIABLE, load_key
from connectors.drive.tree import walk
from connectors.retrying import RetryPolicy
from connectors.source import Event, Finding, Pull, Source, SourceError
from nightwiki.config.drive import DriveSettings
from nightwiki.config.settings import Settings
from nightwiki.home import Home


class DriveSource:
    name, site = SOURCE, ""

    def __init__(self, client: Client, drive: DriveSettings, settings: Settings) -> None:
        self._client, self._folders, self._settings = client, drive.folders, settings
        self.history_days, self.sweep_days = drive.history_days, drive.sweep_days

    def pull(self, request: Pull) -> Iterator[Event]:
        yield from Puller(self._client, self._settings, request, walk(self._client, self._folders)).events()

    def check(self) -> Iterator[Finding]:
        return findings(self._client, self._folders)


def open_source(home: Home, retry: RetryPolicy | None = None) -> Source:
    drive = home.settings.drive or DriveSettings()
    if not (key_file := home.secrets.get(KEY_VARIABLE)):
        raise SourceError(f"{KEY_VARIABLE} is not set")
    credentials = load_key(home.path / Path(key_file).expanduser(), drive.user)
    return DriveSource(Client(credentials, drive.base_url, retry or RetryPolicy()), drive, home.settings)
