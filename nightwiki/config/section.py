"""The base of every table in `nightwiki.toml`."""

from pydantic import BaseModel, ConfigDict, Field, field_validator


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class SourceSection(Section):
    """The keys that every live source takes."""

    base_url: str | None = None
    history_days: int = Field(90, ge=1, le=36_500, description="How far back the first run reads messages.")
    sweep_days: int = Field(7, ge=1, le=365, description="How often to look for deletions.")

    @field_validator("base_url")
    @classmethod
    def _is_http(cls, url: str | None) -> str | None:
        if url is not None and not url.startswith(("http://", "https://")):
            raise ValueError("must begin with https:// or http://")
        return url
