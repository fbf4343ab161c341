"""What the grouping and judging steps see and say."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from nightwiki.model.claim import Claim


@dataclass(frozen=True, slots=True)
class Neighbourhood:
    claim: Claim
    neighbours: tuple[tuple[Claim, float], ...]
    """The nearest claims of its pool with the cosine of their gists, nearest first."""


@dataclass(frozen=True, slots=True)
class Placement:
    """Where a judge puts one claim."""

    answer: str
    """Claims with the same label give the same answer."""
    role: Literal["states", "changes", "aside"] = "states"
    """`changes` replaces every answer that stood before it. An `aside` turns out to assert nothing."""
    question: int = 0
    """Claims with different numbers answer different questions, and so become different topics."""


@dataclass(frozen=True, slots=True)
class Verdict:
    reason: str
    placements: Mapping[str, Placement]
    """By claim id, one for each claim of the topic."""
    doubtful: bool = False
    """A conflict that follows from this should not lead the digest."""
