"""What `nightwiki doctor` finds out about Jira."""

from collections.abc import Iterator

from connectors.jira.client import Client, RefusedError, TokenError, in_project
from connectors.jira.people import authorship
from connectors.source import Finding, SourceError
from nightwiki.config.jira import JiraSettings

_TOKEN = (
    "On Cloud, set JIRA_EMAIL and JIRA_API_TOKEN; a token with scopes needs read:jira-work, read:jira-user and "
    "base_url in [jira]. On Data Center, set JIRA_API_TOKEN to a personal access token and leave JIRA_EMAIL unset."
)
_ADDRESS = "Check url and base_url in [jira], and that this machine can reach the site."
_BROWSE = "Check the key in [jira] projects, and give the account the Browse Projects permission there."


def check(client: Client, settings: JiraSettings) -> Iterator[Finding]:
    try:
        name = authorship(client.myself())["author"]
        yield Finding(True, f"Jira {'Cloud' if client.is_cloud else 'Data Center'}: signed in as {name}")
        client.get("field")
        keys = settings.projects or client.project_keys()
        if not keys:
            yield Finding(False, "Jira: the account can see no project", "Give it the Browse Projects permission.")
        for key in keys:
            yield _project(client, key)
    except SourceError as error:
        yield Finding(False, f"Jira: {error}", _TOKEN if isinstance(error, TokenError) else _ADDRESS)


def _project(client: Client, key: str) -> Finding:
    try:
        project = client.project(key)
        first = next(client.search(in_project(project), fields="id", maxResults=1), None)
    except RefusedError as error:
        return Finding(False, f"Jira project {key} cannot be read ({error})", _BROWSE)
    return Finding(True, f"Jira project {key} can be read" + ("" if first else ", but shows the account no issues"))
