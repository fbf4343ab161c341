"""The `[slack]` table."""

from pydantic import Field, field_validator

from nightwiki.config.section import SourceSection


def is_pattern(name: str) -> bool:
    return any(mark in name for mark in "*?[")


class SlackSettings(SourceSection):
    channels: tuple[str, ...] = Field(
        (), description="Public channels by name, id or pattern. Empty means those that the app was invited to."
    )
    private_channels: tuple[str, ...] = Field((), description="Private channels to read, each by its name or id.")
    join: bool = Field(True, description="Whether the app joins the public channels that `channels` chooses.")
    lookback_days: int = Field(30, ge=1, le=365, description="How far back each night looks for changes.")

    @field_validator("private_channels")
    @classmethod
    def _are_named(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        if any(map(is_pattern, names)):
            raise ValueError("takes no patterns: name each private channel")
        return names
