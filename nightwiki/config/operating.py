"""The `[alerts]` and `[retention]` tables."""

from pydantic import Field

from nightwiki.config.section import Section


class AlertSettings(Section):
    channel: str | None = Field(None, min_length=1, description="Default: where the digest goes.")
    after_hours: int = Field(4, ge=1, le=23, description="How long after its start an unfinished night is missing.")


class RetentionSettings(Section):
    days: int | None = Field(None, ge=1, le=36_500, description="How long to keep conversations that nothing cites.")
