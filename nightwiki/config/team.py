"""The `[[projects]]` and `[[people]]` tables."""

from pydantic import Field

from nightwiki.config.section import Section


class ProjectSettings(Section):
    name: str = Field(min_length=1)
    aliases: tuple[str, ...] = ()
    channels: tuple[str, ...] = ()
    repos: tuple[str, ...] = ()
    jira_projects: tuple[str, ...] = ()
    folders: tuple[str, ...] = ()
    channel: str | None = Field(None, min_length=1, description="Where its part of the digest is posted.")
    archived: bool = Field(False, description="Whether the digest leaves it out.")

    @property
    def containers(self) -> tuple[str, ...]:
        return (*self.channels, *self.repos, *self.jira_projects, *self.folders)


class PersonSettings(Section):
    name: str = Field(min_length=1)
    aliases: tuple[str, ...] = Field((), description="Other names, logins and e-mail addresses.")
