"""The `[jira]` table."""

from urllib.parse import urlsplit

from pydantic import Field, field_validator

from nightwiki.config.section import SourceSection


class JiraSettings(SourceSection):
    url: str = Field(description="The site as people open it. Requests go there too, unless `base_url` is set.")
    projects: tuple[str, ...] = Field((), description="Project keys. Empty means all that the account can browse.")
    security_levels: tuple[str, ...] = Field((), description="Issue security levels to read. All others stay out.")

    @field_validator("url")
    @classmethod
    def _is_a_site(cls, url: str) -> str:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise ValueError("must be the site's address, such as https://acme.atlassian.net")
        if "@" in parts.netloc:
            raise ValueError("must hold no user or password; those go in JIRA_EMAIL and JIRA_API_TOKEN")
        return url

    @field_validator("projects")
    @classmethod
    def _as_keys(cls, keys: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(key.strip().upper() for key in keys))
