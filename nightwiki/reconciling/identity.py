"""Which fact a topic is, so that its id holds from night to night and through a change of reader."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from nightwiki.model.claim import Claim
from nightwiki.model.fingerprint import fingerprint

_WEIGHTS = {"q": 100, "v": 10, "l": 1}


def anchors_of(claims: Iterable[Claim]) -> set[str]:
    """Marks in the records themselves: the quote, the value within its line, and the line alone."""
    found = set()
    for claim in claims:
        line = (claim.citation.record, bool(claim.says.work), claim.line)
        found.add("q" + fingerprint(*line, claim.citation.quote))
        found.add("v" + fingerprint(*line, claim.says.value.key))
        found.add("l" + fingerprint(*line, claim.says.value.type))
    return found


def match_facts(topics: Sequence[set[str]], facts: Mapping[str, set[str]]) -> tuple[dict[int, str], dict[str, int]]:
    """Given the anchors of each, the fact that each topic continues, and the topic that each other fact merged into."""
    holders: dict[str, list[str]] = defaultdict(list)
    for fact, anchors in facts.items():
        for anchor in anchors:
            holders[anchor].append(fact)
    shared: Counter[tuple[int, str]] = Counter()
    for topic, anchors in enumerate(topics):
        for anchor in anchors:
            for fact in holders.get(anchor, ()):
                shared[topic, fact] += _WEIGHTS[anchor[0]]
    continued: dict[int, str] = {}
    taken: set[str] = set()
    ranked = sorted(shared, key=lambda pair: (-shared[pair], id_number(pair[1]), pair[0]))
    for topic, fact in ranked:
        if topic not in continued and fact not in taken:
            continued[topic] = fact
            taken.add(fact)
    merged: dict[str, int] = {}
    for topic, fact in ranked:
        if fact not in taken and shared[topic, fact] >= _WEIGHTS["v"]:
            merged.setdefault(fact, topic)
    return continued, merged


def id_number(name: str) -> int:
    return int(name[1:])
