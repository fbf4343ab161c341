"""How likely it is that two claims answer the same question: the classifier on their words, then their values."""

import math
from functools import lru_cache

from nightwiki.model.claim import Claim
from nightwiki.model.value import Value
from nightwiki.reading.embedding import Embedder
from nightwiki.reading.local.agreeing import agree
from nightwiki.reading.local.alignment import features
from nightwiki.reading.local.classifier import load_scorer
from nightwiki.reading.local.frames import Frame
from nightwiki.reading.local.profiles import Profile, profile
from nightwiki.reading.local.words import names_a_limit
from nightwiki.values import same_value
from nightwiki.values.comparing import dimension, magnitude
from nightwiki.values.days import bounds
from nightwiki.values.numerals import written_amount
from nightwiki.values.units import DURATION

# In log-odds, chosen on the development scenarios.
CERTAIN = 20.0
NAMES_THE_OLD = 3.0
SAME_VALUE = 2.5
CHANGE = 1.0
ON_RECORD = 0.4
REMARK = -1.5
MEASURED = -1.5
OTHER_WEEKDAY = 0.4
BIAS = 0.3
OF_A_SIZE = 0.4
FAR = 2.0
PARAPHRASE = 0.85
"""The cosine above which two rules say the same."""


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
    """What the two values, and the later claim's stance, add to the log-odds of their words."""
    old, new = first.says.value, second.says.value
    if first.says.work:
        return -1.5
    if agree(first.says, second.says):
        # Few people, two answers and small counts of different things coincide by chance.
        counts = old.type == "number" and not (dimension(old) or dimension(new)) and magnitude(old) < 10
        by_chance = old.type in ("person", "yes-no") or (counts and len({old.unit, new.unit} - {""}) == 2)
        return 0.5 if by_chance else SAME_VALUE
    if any(c.says.replaces and same_value(c.says.replaces, other) for c, other in ((second, old), (first, new))):
        return NAMES_THE_OLD
    if second.says.stance == "changes":
        shift = -0.5 if second.says.replaces else CHANGE
    else:
        shift = -0.5 * _in_passing(first) - _in_passing(second)
        shift += REMARK if second.kind == "message" else ON_RECORD if first.kind != "message" else 0.0
        shift += MEASURED * (_measures(first, second) or _measures(second, first))
    if old.type in ("choice", "yes-no", "version"):
        return shift - 1.5  # Such questions often have many answers at once.
    # A handbook is full of lengths of time, so two of a size prove nothing.
    if second.says.stance != "changes" and old.type in ("date", "number") and dimension(old) != DURATION:
        shift += OF_A_SIZE
    return shift - _distance(old, new)


def _in_passing(claim: Claim) -> bool:
    # A ticket's assignee is provisional only to keep it off the wiki.
    return claim.says.provisional and (claim.kind == "message" or claim.says.value.type == "number")


def _measures(remark: Claim, rule: Claim) -> bool:
    """A plain figure in chat, beside a limit, more often tells how things stand than what the limit is."""
    limits = [names_a_limit(Frame.of(claim.says).focus) for claim in (remark, rule)]
    return remark.kind == "message" and remark.says.value.type == "number" and limits == [False, True]


def _distance(old: Value, new: Value) -> float:
    """A number seldom more than doubles or halves, and a date seldom moves beyond a fortnight or to another weekday."""
    if old.type == "number":
        bare = not (old.unit and new.unit)
        low, high = sorted(abs(float(written_amount(v.text) or 0) if bare else magnitude(v)) for v in (old, new))
        return (dimension(old) != dimension(new)) + (FAR * max(0.0, math.log(high / low / 2)) if low else 1.0)
    if (ours := bounds(old)) and (theirs := bounds(new)):
        days = abs((ours[0] - theirs[0]).days)
        return min(3.0, FAR * math.log(max(days, 14) / 14)) + (OTHER_WEEKDAY if days % 7 else -OTHER_WEEKDAY)
    return 0.0
