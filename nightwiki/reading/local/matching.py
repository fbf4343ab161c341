"""How likely it is that two claims answer the same question: the classifier on their words, then their values."""

import math
from functools import lru_cache

from nightwiki.model.claim import Claim
from nightwiki.reading.embedding import Embedder
from nightwiki.reading.local.agreeing import agree
from nightwiki.reading.local.alignment import features
from nightwiki.reading.local.classifier import load_scorer
from nightwiki.reading.local.frames import Frame
from nightwiki.reading.local.profiles import Profile, profile
from nightwiki.values import same_value
from nightwiki.values.comparing import dimension, magnitude
from nightwiki.values.days import bounds
from nightwiki.values.numerals import written_amount

CERTAIN = 20.0
SAME = 2.5
CHANGE = 1.0
BIAS = 0.0
PARAPHRASE = 0.85


class Matcher:
    def __init__(self, embedder: Embedder) -> None:
        self.embedder = embedder
        self._profile = lru_cache(maxsize=4000)(self._profiled)
        self._wording = lru_cache(maxsize=100_000)(self._aligned)

    def odds(self, a: Claim, b: Claim) -> float:
        """Log-odds: above 0, the two are taken to answer one question."""
        one, other = sorted((Frame.of(a.says), Frame.of(b.says)), key=lambda frame: frame.everything)
        if one.focus == other.focus and a.citation.record == b.citation.record and a.headings == b.headings:
            return CERTAIN
        if a.says.value.type == "text" and not a.says.work:
            return round(
                CERTAIN * (float(self._profile(one).meanings[0] @ self._profile(other).meanings[0]) - PARAPHRASE), 3
            )
        return self._wording(one, other) + BIAS + _by_values(*sorted((a, b), key=lambda claim: (claim.since, claim.id)))

    def _profiled(self, frame: Frame) -> Profile:
        return profile(frame, self.embedder)

    def _aligned(self, one: Frame, other: Frame) -> float:
        return load_scorer("questions").odds(features(self._profile(one), self._profile(other)))


def _by_values(first: Claim, second: Claim) -> float:
    old, new = first.says.value, second.says.value
    if first.says.work:
        return -1.5
    if agree(first.says, second.says):
        return 0.5 if old.type in ("person", "yes-no") else SAME
    for claim, other in ((second, old), (first, new)):
        if claim.says.replaces and same_value(claim.says.replaces, other):
            return 3.0
    shift = (
        CHANGE
        if second.says.stance == "changes"
        else -0.5 * (first.says.provisional and first.kind == "message")
        - 1.0 * (second.says.provisional and second.kind == "message")
    )
    if second.says.replaces:
        shift -= 1.5
    if old.type in ("choice", "yes-no"):
        shift -= 1.5
    if old.type == "number":
        bare = not (old.unit and new.unit)
        low, high = sorted(abs(float(written_amount(v.text) or 0) if bare else magnitude(v)) for v in (old, new))
        shift -= 1.0 if dimension(old) != dimension(new) else 0.0
        shift -= max(0.0, math.log(high / low) - math.log(4)) * 1.5 if low else 1.0
    elif (ours := bounds(old)) and (theirs := bounds(new)):
        shift -= min(3.0, max(0, abs((ours[0] - theirs[0]).days) - 35) / 30)
    return shift
