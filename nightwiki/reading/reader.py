"""The one interface behind which both readers stand."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from nightwiki.model.claim import Claim, Reading
from nightwiki.model.passage import Passage
from nightwiki.model.topic import Neighbourhood, Verdict


@dataclass(frozen=True, slots=True)
class Unanswered:
    """The reader could not do this item. It stays waiting."""

    reason: str
    own_fault: bool = False
    """True when the item itself is the trouble, and not an outage or the budget."""
    budget: bool = False
    known: Mapping[str, float] | None = field(default=None, compare=False)
    """From `group`: the links that could be found, which hold meanwhile."""


class Reader(Protocol):
    """Each step gives one result for each item, in order. A result depends on its item alone."""

    name: str
    """Changes whenever the reader would read differently, so that everything is read again."""
    neighbours: int
    """The cap on a neighbourhood."""
    closeness: float
    """The least cosine between neighbours' gists."""

    def extract(self, passages: Sequence[Passage]) -> Iterator[Reading | Unanswered]: ...

    def group(self, neighbourhoods: Sequence[Neighbourhood]) -> Iterator[Mapping[str, float] | Unanswered]:
        """The ids of the neighbours that answer the claim's own question, each with how sure that is (0 to 1)."""
        ...

    def apart(self, a: Claim, b: Claim) -> bool:
        """Whether two claims must never share a topic, even through a chain of others."""
        ...

    def judge(self, topics: Sequence[Sequence[Claim]]) -> Iterator[Verdict | Unanswered]:
        """Asked only about topics with more than one value. The claims come oldest first."""
        ...
