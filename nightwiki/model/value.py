"""A typed answer."""

from dataclasses import dataclass
from typing import Literal

ValueType = Literal["date", "time", "number", "person", "version", "choice", "yes-no", "text"]


@dataclass(frozen=True, slots=True)
class Value:
    type: ValueType
    key: str
    """Normalised, so that two spellings of one answer are equal. For a date, its ISO form."""
    text: str
    """As it is shown to people."""
    unit: str = ""
    """For a number, what it measures or counts; empty when the text does not say."""
