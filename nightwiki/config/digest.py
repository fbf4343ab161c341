"""The `[digest]` table."""

import re
from datetime import time
from typing import Literal, get_args

from pydantic import Field, field_validator

from nightwiki.config.section import Section

Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
WEEKDAYS: tuple[Weekday, ...] = get_args(Weekday)
"""In the order of `date.weekday`."""


class DigestSettings(Section):
    channel: str | None = Field(None, min_length=1)
    at: time = time(8, 30)
    days: tuple[Weekday, ...] = Field(WEEKDAYS[:5], min_length=1, description="The team's working days.")
    agenda: bool = Field(True, description="Whether each week's first digest brings an agenda.")
    when_quiet: bool = Field(False, description="Whether to post when there is nothing to say.")
    mention: bool = Field(False, description="Whether to mention the last editor of a page that is out of date.")
    pilot: str | None = Field(None, min_length=1, description="The one person who gets the digest. No channel does.")
    shared_channels: tuple[str, ...] = Field((), description="Channels to post in although outsiders are in them.")
    rulers: tuple[str, ...] | None = Field(None, description="Who may rule in Slack. None means every full member.")

    @field_validator("rulers")
    @classmethod
    def _cannot_be_assumed(cls, people: tuple[str, ...] | None) -> tuple[str, ...] | None:
        if not all(re.fullmatch(r"[UW][A-Z0-9]+|[^\s@]+@[^\s@]+", person) for person in people or ()):
            raise ValueError("takes e-mail addresses and member ids, since anyone can change their name in Slack")
        return people

    @field_validator("at")
    @classmethod
    def _is_local(cls, at: time) -> time:
        if at.tzinfo:
            raise ValueError("takes no offset: it is a time in `timezone`")
        return at
