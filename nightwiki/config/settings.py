"""All of `nightwiki.toml`."""

from datetime import date, time
from typing import Any, Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import Field, field_validator

from nightwiki.config.digest import DigestSettings
from nightwiki.config.drive import DriveSettings
from nightwiki.config.figma import FigmaSettings
from nightwiki.config.github import GitHubSettings
from nightwiki.config.jira import JiraSettings
from nightwiki.config.memory import MemorySettings, ProfileSettings
from nightwiki.config.model import EmbeddingSettings, ModelSettings
from nightwiki.config.notion import NotionSettings
from nightwiki.config.operating import AlertSettings, RetentionSettings
from nightwiki.config.section import Section
from nightwiki.config.slack import SlackSettings
from nightwiki.config.team import PersonSettings, ProjectSettings
from nightwiki.config.web import WebSettings
from nightwiki.config.wiki import WikiSettings

DateOrder = Literal["dmy", "mdy"]


class NightSettings(Section):
    at: time = time(2, 0)
    start: date = Field(date(2024, 1, 1), description="The first daily partition, so the limit of a backfill.")


class Settings(Section):
    timezone: str = "UTC"
    date_order: DateOrder | None = Field(None, description="How the team writes 03/04.")
    night: NightSettings = NightSettings()
    slack: SlackSettings | None = None
    github: GitHubSettings | None = None
    notion: NotionSettings | None = None
    jira: JiraSettings | None = None
    drive: DriveSettings | None = None
    figma: FigmaSettings | None = None
    sources: dict[str, dict[str, Any]] = Field(default_factory=dict, description="Tables of third-party sources.")
    model: ModelSettings | None = None
    embeddings: EmbeddingSettings = EmbeddingSettings()
    digest: DigestSettings = DigestSettings()
    wiki: WikiSettings = WikiSettings()
    web: WebSettings = WebSettings()
    alerts: AlertSettings = AlertSettings()
    retention: RetentionSettings = RetentionSettings()
    memory: MemorySettings = MemorySettings()
    profiles: tuple[ProfileSettings, ...] = ()
    projects: tuple[ProjectSettings, ...] = ()
    people: tuple[PersonSettings, ...] = ()

    @field_validator("timezone")
    @classmethod
    def _is_a_zone(cls, name: str) -> str:
        try:
            ZoneInfo(name)
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise ValueError(f"{name!r} is not a time zone; use a name such as 'Europe/Berlin'") from None
        return name

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    def project_holding(self, container: str) -> ProjectSettings | None:
        """The first declared project that lists this container, or a folder above it."""

        def path(name: str) -> str:
            return name.lstrip("#").strip("/").casefold() + "/"

        holding = (p for p in self.projects if any(path(container).startswith(path(name)) for name in p.containers))
        return next(holding, None)
