"""From links between claims to topics."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

from nightwiki.model.claim import Claim
from nightwiki.model.partition import Partition
from nightwiki.model.topic import Placement, Verdict

SPOKESMEN = 12
"""How many claims stand for a topic when a veto is looked for, so that a large topic costs no more."""

Link = tuple[str, str, float]
Placed = tuple[Claim, Placement]


def form_topics(
    claims: Mapping[str, Claim], links: Iterable[Link], apart: Callable[[Claim, Claim], bool]
) -> list[list[Claim]]:
    """The surest links join first, unless a veto stands between their topics. A topic's claims come oldest first."""
    topics = Partition(claims)
    spokesmen = {name: [claim] for name, claim in claims.items()}
    for a, b, _ in sorted(links, key=lambda link: (-link[2], *sorted(link[:2]))):
        ours, theirs = spokesmen[topics.find(a)], spokesmen[topics.find(b)]
        if ours is theirs or apart(claims[a], claims[b]) or any(apart(x, y) for x in ours for y in theirs):
            continue
        distinct = {claim.says.gist: claim for claim in sorted(ours + theirs, key=lambda claim: claim.id)}
        spokesmen[topics.join(a, b)] = list(distinct.values())[:SPOKESMEN]
    return [oldest_first(claims[name] for name in names) for names in topics.sets().values()]


def oldest_first(claims: Iterable[Claim]) -> list[Claim]:
    return sorted(claims, key=lambda claim: (claim.since, claim.id))


def needs_judging(topic: Sequence[Claim]) -> bool:
    # A yes to one wording of a question can be a no to another.
    answers = {
        (says.value.key, says.question if says.value.type == "yes-no" else says.value.unit)
        for says in (claim.says for claim in topic)
    }
    return not topic[0].says.work and len(answers) > 1


def plain_verdict(topic: Sequence[Claim]) -> Verdict:
    """For a topic that needs no judge."""
    return Verdict("", {claim.id: Placement(claim.says.value.key) for claim in topic})


def split_by_verdict(topic: Sequence[Claim], verdict: Verdict) -> list[list[Placed]]:
    questions: dict[int, list[Placed]] = defaultdict(list)
    for claim in topic:
        placement = verdict.placements[claim.id]
        questions[placement.question].append((claim, placement))
    return list(questions.values())
