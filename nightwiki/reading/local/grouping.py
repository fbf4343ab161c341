"""Which neighbours a claim is linked to."""

import math

from nightwiki.model.topic import Neighbourhood
from nightwiki.reading.local.agreeing import agree
from nightwiki.reading.local.matching import Matcher
from nightwiki.reading.local.vetoes import apart

LEEWAY = 1.5
"""How much less likely than its best match a neighbour with another answer may be."""


def link_claim(neighbourhood: Neighbourhood, matcher: Matcher) -> dict[str, float]:
    """All that repeat its answer, and of earlier claims with another answer only those that it most likely means."""
    claim = neighbourhood.claim
    scored = [(matcher.odds(claim, other), other) for other, _ in neighbourhood.neighbours if not apart(claim, other)]
    likely = [(odds, other) for odds, other in scored if odds > 0]
    if claim.says.work:
        return {other.id: _sureness(odds) for odds, other in likely}
    links = {other.id: odds for odds, other in likely if agree(claim.says, other.says)}
    earlier = [(odds, other) for odds, other in likely if (other.since, other.id) < (claim.since, claim.id)]
    best = max((odds for odds, other in earlier if other.citation.record != claim.citation.record), default=0.0)
    links |= {other.id: odds for odds, other in earlier if odds >= best - LEEWAY}
    return {name: _sureness(odds) for name, odds in links.items()}


def _sureness(odds: float) -> float:
    # Flattened, so that very sure links still differ.
    return round(1 / (1 + math.exp(-odds / 4)), 6)
