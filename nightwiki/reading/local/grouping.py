"""Which neighbours a claim is linked to."""

import math

from nightwiki.model.claim import Claim
from nightwiki.model.topic import Neighbourhood
from nightwiki.reading.local.agreeing import agree
from nightwiki.reading.local.matching import Matcher
from nightwiki.reading.local.vetoes import apart

MARGIN = 0.3
"""The weight of how much better a match is than the best one with a third answer."""
CLEAR = 3.0
PAR = 1.0
"""The margin that counts neither for nor against."""


def link_claim(neighbourhood: Neighbourhood, matcher: Matcher) -> dict[str, float]:
    """All that repeat its answer, and of earlier claims with another answer only those that it most likely means."""
    claim = neighbourhood.claim
    scored = [(matcher.odds(claim, other), other) for other, _ in neighbourhood.neighbours if not apart(claim, other)]
    links = {other.id: odds for odds, other in scored if claim.says.work or agree(claim.says, other.says)}
    differing = [(odds, other) for odds, other in scored if other.id not in links]
    elsewhere = [(odds, other) for odds, other in differing if other.citation.record != claim.citation.record]
    for odds, other in differing:
        # Only a few of many identical wordings are anyone's neighbours, so those link forwards in time too.
        if (other.since, other.id) < (claim.since, claim.id) or other.says.gist == claim.says.gist:
            rival = max((theirs for theirs, third in elsewhere if not agree(third.says, other.says)), default=-math.inf)
            margin = MARGIN * (max(-CLEAR, min(CLEAR, odds - rival)) - PAR)
            links[other.id] = odds + (margin if _must_concern(claim, other) else min(0.0, margin))
    return {name: _sureness(odds) for name, odds in links.items() if odds > 0}


def _must_concern(claim: Claim, other: Claim) -> bool:
    """Whether having no rival is evidence. Two pages, or two people's tasks, may be about different things."""
    unrelated = claim.kind == other.kind == "page" or claim.says.value.type == "person"
    return claim.says.stance == "changes" or not unrelated


def _sureness(odds: float) -> float:
    # Flattened, so that very sure links still differ.
    return round(1 / (1 + math.exp(-odds / 4)), 6)
