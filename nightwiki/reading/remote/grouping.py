"""The group step. A verdict is kept for each pair, so the model sees only pairs that it has not seen."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from nightwiki.model.claim import Claim
from nightwiki.reading.remote.markup import inert
from nightwiki.reading.remote.replies import Grouping
from nightwiki.reading.remote.task import Task

MOST_CARDS = 110

Pair = tuple[str, str]
"""Two cards, in sorted order."""

_NUMBERED = re.compile(r"\b([^\W\d_]+)[ #-]?(\d+(?:\.\d+)*)\b")
_NOT_NAMES = re.compile(
    r"a|an|and|after|at|before|by|for|from|in|is|of|on|or|over|per|than|the|to|under|within|first|last"
    r"|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
)


@dataclass(frozen=True)
class Sheet:
    """The cards that one request shows, and the pairs that it is to settle."""

    cards: tuple[str, ...]
    pairs: tuple[Pair, ...]


def card(claim: Claim) -> str:
    says = claim.says
    kind = f"{says.work.kind} of {says.work.owner or 'someone'}, {says.value.text}: " if says.work else ""
    where = " > ".join(filter(None, dict.fromkeys((claim.citation.place, claim.title, *claim.headings[-1:]))))
    fields = (
        f"{kind}{says.question}",
        says.subject,
        ", ".join(says.qualifiers),
        where[:120],
        claim.citation.quote[:200],
    )
    return inert(" | ".join(" ".join(field.split()) for field in fields))


def differ_in_a_digit(a: Claim, b: Claim) -> bool:
    ours, theirs = _numbered(a), _numbered(b)
    return any(ours[name].isdisjoint(theirs[name]) for name in ours.keys() & theirs.keys())


def lay_out(pairs: Iterable[Pair]) -> Iterator[Sheet]:
    """Cover the pairs with few sheets, by walking from each card to its partners."""
    partners: dict[str, set[str]] = defaultdict(set)
    for a, b in pairs:
        partners[a].add(b)
        partners[b].add(a)
    starts = deque(sorted(partners))
    while partners:
        pull: dict[str, int] = {}
        cards: set[str] = set()
        covered: list[Pair] = []
        while partners and len(cards) < MOST_CARDS:
            while not pull and starts[0] not in partners:
                starts.popleft()
            # The card that settles most pairs with those already on the sheet.
            chosen = max(pull, key=lambda name: (pull[name], name)) if pull else starts[0]
            pull.pop(chosen, None)
            cards.add(chosen)
            for other in sorted(partners[chosen]):
                if other not in cards:
                    pull[other] = pull.get(other, 0) + 1
                    continue
                covered.append((min(chosen, other), max(chosen, other)))
                for end, far in ((chosen, other), (other, chosen)):
                    partners[end].discard(far)
                    if not partners[end]:
                        del partners[end]
        yield Sheet(tuple(sorted({name for pair in covered for name in pair})), tuple(covered))


def halves(sheet: Sheet) -> list[Sheet]:
    """For a sheet that the model could not answer. Each part shows fewer cards."""
    ordered = sorted(sheet.pairs)
    parts = (ordered[: len(ordered) // 2], ordered[len(ordered) // 2 :])
    return [Sheet(tuple(sorted({name for pair in part for name in pair})), tuple(part)) for part in parts if part]


def _show(_: int, sheet: Sheet) -> str:
    lines = (f"{number}. {text}" for number, text in enumerate(sheet.cards, 1))
    return "\n".join(["number. question | subject | qualifiers | where | quote", *lines])


def _read(sheets: Sequence[Sheet], reply: Grouping) -> dict[int, dict[Pair, bool]]:
    cards = dict(enumerate(sheets[0].cards, 1))
    sets = {cards[n]: index for index, same in enumerate(reply.sets) for n in same.claims if n in cards}
    return {0: {(a, b): a in sets and sets[a] == sets.get(b) for a, b in sheets[0].pairs}}


def _numbered(claim: Claim) -> dict[str, set[str]]:
    found: dict[str, set[str]] = defaultdict(set)
    says = claim.says
    for name, number in _NUMBERED.findall(" | ".join((says.subject, says.question, *says.qualifiers)).casefold()):
        if not _NOT_NAMES.fullmatch(name):
            found[name].add(number.removesuffix(".0"))
    return found


GROUP = Task("group", Grouping, _show, _read, characters=0, items=1, reply_share=0.12)
