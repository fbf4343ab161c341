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

    @property
    def containers(self) -> tuple[str, ...]:
        return (*self.channels, *self.repos, *self.jira_projects, *self.folders)


class PersonSettings(Section):
    name: str = Field(min_length=1)
    aliases: tuple[str, ...] = Field((), description="Other names, logins and e-mail addresses.")
