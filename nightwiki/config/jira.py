"""The `[jira]` table."""

from nightwiki.config.section import SourceSection


class JiraSettings(SourceSection):
    url: str
    projects: tuple[str, ...] = ()
