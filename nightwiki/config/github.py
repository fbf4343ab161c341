"""The `[github]` table."""

from nightwiki.config.section import SourceSection


class GitHubSettings(SourceSection):
    repos: tuple[str, ...] = ()
