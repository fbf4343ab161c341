"""A session as a file holds it, before it has a name."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from connectors.files.timestamps import AmbiguousDateError, parse_timestamps
from nightwiki.config.settings import Settings
from nightwiki.model.session import Turn


@dataclass(frozen=True)
class Found:
    where: str
    at: datetime
    turns: tuple[Turn, ...]
    identity: str = ""
    """What its file offers, beside its words, to tell it from others. It does not change as the session grows."""
    revised: bool = False
    """Whether it may differ from what an earlier import stored and yet be the same session."""


def time_of(value: object, settings: Settings) -> datetime | None:
    if isinstance(value, str | int | float):
        with suppress(AmbiguousDateError):
            return parse_timestamps([str(value)], settings)[0]
    return None
