"""Corrections, applied in order to the topics as the reader judged them. No reader ever sees one."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from nightwiki.model.claim import Claim
from nightwiki.model.correction import is_correction_id
from nightwiki.model.topic import Placement
from nightwiki.reconciling.anchoring import Bound
from nightwiki.reconciling.timeline import trace
from nightwiki.reconciling.topics import Placed, needs_judging
from nightwiki.values import same_value


@dataclass(frozen=True, slots=True)
class Judged:
    topic: Sequence[Placed]
    reason: str = ""
    doubtful: bool = False


@dataclass(frozen=True, slots=True)
class Seat:
    """Where the reader put a claim. With these kept, a correction takes effect without asking the reader again."""

    topic: str
    placement: Placement
    reason: str = ""
    doubtful: bool = False


def seats_of(topics: Iterable[Judged]) -> dict[str, Seat]:
    return {
        claim.id: Seat(each.topic[0][0].id, placement, each.reason, each.doubtful)
        for each in topics
        for claim, placement in each.topic
    }


def seated(claims: Iterable[tuple[Claim, Seat]]) -> list[Judged]:
    topics: dict[str, tuple[list[Placed], Seat]] = {}
    for claim, seat in claims:
        topics.setdefault(seat.topic, ([], seat))[0].append((claim, seat.placement))
    return [Judged(_in_order(placed), seat.reason, seat.doubtful) for placed, seat in topics.values()]


def apply_corrections(topics: Sequence[Judged], corrections: Sequence[Bound]) -> list[Judged]:
    ruled = frozenset().union(*(bound.claims for bound in corrections))
    topics = sorted(topics, key=lambda each: (each.topic[0][0].since, each.topic[0][0].id))
    topics = [_by_its_words(each) if any(c.id in ruled for c, _ in each.topic) else each for each in topics]
    for bound in corrections:
        named = bound.claims
        touched = [each for each in topics if any(claim.id in named for claim, _ in each.topic)]
        if touched or bound.correction.says:
            others = [each for each in topics if not any(each is one for one in touched)]
            topics = _RULES[bound.correction.kind](touched, bound) + others
    return [replace(each, topic=_in_order(each.topic)) for each in topics]


def _by_its_words(each: Judged) -> Judged:
    """A topic with one value saw no judge. A correction may give it another, and then its changes matter."""
    if needs_judging([claim for claim, _ in each.topic]):
        return each
    placed = [(c, replace(p, role="changes") if c.says.stance == "changes" else p) for c, p in each.topic]
    return replace(each, topic=placed)


def _answer(topics: list[Judged], bound: Bound) -> list[Judged]:
    """The person took these for one question, whatever this reader does."""
    joined, claim = _joined(topics), bound.correction.claim
    value, picked = claim.says.value, bound.groups[1] if bound.groups[1:] else frozenset()
    candidates = (
        {p.answer for c, p in joined.topic if c.id in picked},
        {p.answer for c, p in joined.topic if c.says.value.key == value.key and same_value(c.says.value, value)},
        # "April" is not the answer "17 April", but "17 April" is the answer "April".
        {p.answer for c, p in joined.topic if same_value(c.says.value, value) and _is_looser(c, claim)},
    )
    label = next((min(labels) for labels in candidates if labels), claim.id)
    return [Judged([*joined.topic, (claim, Placement(label, "changes"))], joined.reason)]


def _retract(topics: list[Judged], bound: Bound) -> list[Judged]:
    """A repeat does not bring a wrong answer back. Words that change it to that answer do."""

    def retracted(topic: Sequence[Placed]) -> list[Placed]:
        wrong = {p.answer for c, p in topic if c.id in bound.claims}
        later = [(c, p) for c, p in topic if c.since > bound.correction.since and p.role == "changes"]
        return [
            (claim, replace(placement, role="aside"))
            if placement.answer in wrong
            and not any(p.answer == placement.answer and c.since <= claim.since for c, p in later)
            else (claim, placement)
            for claim, placement in topic
        ]

    return _noted([replace(each, topic=retracted(each.topic)) for each in topics], bound)


def _dismiss(topics: list[Judged], bound: Bound) -> list[Judged]:
    """Disputed sides answer different questions. An outdated side is history, like minutes."""
    parts = []
    for each in topics:
        sides = [{p.answer for c, p in each.topic if c.id in group} for group in bound.groups]
        standing = trace(each.topic).standing
        if not bound.correction.stale or sum(not side.isdisjoint(standing) for side in sides) > 1:
            parts += _divided(each, bound.groups)
            continue
        old = {(c.citation.record, p.answer) for c, p in each.topic if c.id in bound.claims - bound.groups[0]}
        quiet = [(replace(c, living=False) if (c.citation.record, p.answer) in old else c, p) for c, p in each.topic]
        parts.append(replace(each, topic=quiet))
    return _noted(parts, bound)


def _merge(topics: list[Judged], bound: Bound) -> list[Judged]:
    return _noted([_joined(topics)], bound)


def _split(topics: list[Judged], bound: Bound) -> list[Judged]:
    return _noted([part for each in topics for part in _divided(each, bound.groups)], bound)


_RULES: dict[str, Callable[[list[Judged], Bound], list[Judged]]] = {
    "answer": _answer,
    "retract": _retract,
    "dismiss": _dismiss,
    "merge": _merge,
    "split": _split,
}


def _joined(topics: Sequence[Judged]) -> Judged:
    if len(topics) == 1:
        return topics[0]
    joined: list[Placed] = []
    for each in sorted(topics, key=lambda each: min((c.since, c.id) for c, _ in each.topic)):
        # Labels mean something only within their own verdict.
        labels: dict[str, str] = {}
        earlier = list(joined)
        for claim, placement in each.topic:
            alike = (p.answer for c, p in earlier if same_value(c.says.value, claim.says.value))
            label = labels.setdefault(placement.answer, next(alike, claim.id))
            joined.append((claim, Placement(label, placement.role)))
    return Judged(joined)


def _divided(each: Judged, groups: Sequence[frozenset[str]]) -> list[Judged]:
    """A claim that the correction does not name goes with the part that it is most like."""
    seeds = [seed for group in groups if (seed := [placed for placed in each.topic if placed[0].id in group])]
    if len(seeds) < 2:
        return [each]
    parts: list[list[Placed]] = [[] for _ in seeds]
    for placed in _in_order(each.topic):
        likeness = [max(_kinship(placed, other) for other in (*s, *part)) for s, part in zip(seeds, parts, strict=True)]
        parts[likeness.index(max(likeness))].append(placed)
    return [Judged(part) for part in parts if part]


def _kinship(placed: Placed, other: Placed) -> tuple[bool, ...]:
    (a, ours), (b, theirs) = placed, other
    one_record = a.citation.record == b.citation.record
    return (
        a.id == b.id,
        one_record and (a.since == b.until or b.since == a.until) and ours.answer == theirs.answer,
        one_record and (a.since == b.until or b.since == a.until) and a.says.gist == b.says.gist,
        a.says.replaces is not None and same_value(a.says.replaces, b.says.value),
        ours.answer == theirs.answer,
        a.thread == b.thread,
        a.says.gist == b.says.gist,
    )


def _noted(topics: list[Judged], bound: Bound) -> list[Judged]:
    """The correction joins the evidence of its first topic, where `why` and the notes show it."""
    first, claim = topics[0], bound.correction.claim
    return [replace(first, topic=[*first.topic, (claim, Placement(claim.id, "aside"))]), *topics[1:]]


def _is_looser(a: Claim, b: Claim) -> bool:
    return a.says.value.type not in {"date", "version"} or len(a.says.value.key) <= len(b.says.value.key)


def _in_order(topic: Iterable[Placed]) -> list[Placed]:
    return sorted(topic, key=lambda placed: (is_correction_id(placed[0].id), placed[0].since, placed[0].id))
