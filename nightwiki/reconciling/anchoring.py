"""Finding the claims that a correction is about, though another reader quotes and words them otherwise."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from nightwiki.model.claim import Claim
from nightwiki.model.correction import Anchor, Correction
from nightwiki.model.people import name_key
from nightwiki.model.value import Value
from nightwiki.values import same_value

_WORDED = {"text", "choice", "yes-no"}


@dataclass(frozen=True, slots=True)
class Bound:
    correction: Correction
    groups: tuple[frozenset[str], ...]
    """For each of its groups of anchors, the ids of today's claims."""

    @property
    def claims(self) -> frozenset[str]:
        return frozenset().union(*self.groups)


def bind(correction: Correction, by_record: Mapping[str, Sequence[Claim]]) -> Bound:
    groups = (
        frozenset(name for anchor in group for name in _closest(anchor, by_record.get(anchor.record, ())))
        for group in correction.groups
    )
    return Bound(correction, tuple(groups))


def _closest(anchor: Anchor, claims: Iterable[Claim]) -> list[str]:
    scores = {claim.id: _likeness(anchor, claim) for claim in claims if _could_be(anchor, claim)}
    best = max(scores.values(), default=None)
    return [name for name, score in scores.items() if score == best]


def _could_be(anchor: Anchor, claim: Claim) -> bool:
    quote, value = claim.citation.quote, claim.says.value
    nested = quote in anchor.quote or anchor.quote in quote
    if anchor.work != bool(claim.says.work) or not (nested or claim.line == anchor.line):
        return False
    if same_value(anchor.value, value):
        return True
    # One sentence often holds two dates or numbers, and they answer different questions.
    if anchor.value.type not in _WORDED and value.type not in _WORDED:
        return False
    return _spells(anchor.value, value) or (quote == anchor.quote and anchor.value.type == value.type)


def _spells(a: Value, b: Value) -> bool:
    ours, theirs = (f" {name_key(value.text)} " for value in (a, b))
    return ours in theirs or theirs in ours


def _likeness(anchor: Anchor, claim: Claim) -> tuple[float, ...]:
    return (
        same_value(anchor.value, claim.says.value),
        claim.headings == anchor.headings,
        claim.since == anchor.since,
        _overlap(anchor.quote, claim.citation.quote),
        _overlap(anchor.gist, claim.says.gist),
    )


def _overlap(a: str, b: str) -> float:
    ours, theirs = set(name_key(a).split()), set(name_key(b).split())
    return len(ours & theirs) / (len(ours | theirs) or 1)
