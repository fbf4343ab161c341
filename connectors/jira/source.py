"""Jira as a live source."""

from collections.abc import Iterator

from connectors.jira import checks
from connectors.jira.client import Client
from connectors.jira.convert import SOURCE
from connectors.jira.issues import IssueReader
from connectors.jira.pulling import Run
from connectors.jira.site import Site
from connectors.retrying import RetryPolicy
from connectors.source import Event, Finding, Pull, Source, SourceError
from nightwiki.config.jira import JiraSettings
from nightwiki.config.settings import Settings
from nightwiki.home import Home


def open_source(home: Home, retry: RetryPolicy | None = None) -> Source:
    section = home.settings.jira
    if section is None:
        raise SourceError("nightwiki.toml has no [jira] table")
    token, email = (home.secrets.get(name, "").strip() for name in ("JIRA_API_TOKEN", "JIRA_EMAIL"))
    if not token:
        raise SourceError("JIRA_API_TOKEN is not set")
    if not (token.isascii() and token.isprintable()):
        raise SourceError("JIRA_API_TOKEN holds characters that no token has; copy it again")
    root = section.base_url or Site.at(section.url).url or section.url
    return JiraSource(Client(root, email or None, token, retry or RetryPolicy()), section, home.settings)


class JiraSource:
    name = SOURCE

    def __init__(self, client: Client, section: JiraSettings, settings: Settings) -> None:
        self._client, self._section, self._settings = client, section, settings
        self._site = Site.at(section.url)
        self.site = self._site.name
        self.history_days, self.sweep_days = section.history_days, section.sweep_days

    def pull(self, request: Pull) -> Iterator[Event]:
        self._client.myself()
        reader = IssueReader(self._client, self._site, self._settings, request.known)
        yield from Run(self._client, reader, request).events(
            list(self._section.projects or self._client.project_keys())
        )

    def check(self) -> Iterator[Finding]:
        return checks.check(self._client, self._section)
