"""Whose a memory is."""

from dataclasses import dataclass
from typing import Literal

ScopeKind = Literal["user", "agent", "shared"]


@dataclass(frozen=True, slots=True, order=True)
class Scope:
    kind: ScopeKind
    owner: str = ""
    """A user's or an agent's name. Letter case and spacing make no other owner."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "owner", " ".join(self.owner.split()).lower())


TEAM = Scope("shared")
