"""The `[memory]` and `[[profiles]]` tables."""

from pydantic import Field

from nightwiki.config.section import Section
from nightwiki.model.scope import ScopeKind


class MemorySettings(Section):
    archive_days: int = Field(90, ge=1, le=36_500, description="An episode unused for so long is archived.")
    keep_days: int = Field(
        30, ge=1, le=36_500, description="How long working states, deleted entries and the log of retrievals stay."
    )


class ProfileSettings(Section):
    name: str = Field(min_length=1)
    skills: tuple[str, ...] | None = Field(None, description="Absent: all.")
    policies: tuple[str, ...] | None = Field(None, description="Absent: all.")
    scopes: tuple[ScopeKind, ...] = ("user", "agent", "shared")
