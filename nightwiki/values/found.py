"""What reading a value needs and what it gives."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from nightwiki.model.value import Value


@dataclass(frozen=True, slots=True)
class Clock:
    now: datetime
    """When the text was written, in the team's time zone."""
    date_order: Literal["dmy", "mdy"] | None = None


@dataclass(frozen=True, slots=True)
class Found:
    start: int
    end: int
    value: Value
    others: tuple[Value, ...] = ()
    """The other defensible readings."""

    @property
    def readings(self) -> tuple[Value, ...]:
        return (self.value, *self.others)
