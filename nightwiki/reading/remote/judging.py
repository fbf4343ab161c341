"""The judge step: a topic with its sources, authors, dates and context to text, and the reply to a verdict."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from zoneinfo import ZoneInfo

from nightwiki.model.claim import Claim
from nightwiki.model.cleaning import clean_text
from nightwiki.model.topic import Placement, Verdict
from nightwiki.reading.remote.markup import inert, tag
from nightwiki.reading.remote.replies import Judgement
from nightwiki.reading.remote.task import Task

MOST_SHOWN = 30


@dataclass(frozen=True)
class Case:
    """A topic as the judge sees it. Its verdict is cached by `text`, with placements by position."""

    shown: tuple[Claim, ...]
    text: str


def make_case(topic: Sequence[Claim], zone: ZoneInfo) -> Case:
    shown = _choose(topic)
    contexts: set[str] = set()
    lines = []
    for number, claim in enumerate(shown, 1):
        repeated = claim.context in contexts or claim.context.strip() == claim.citation.quote
        contexts.add(claim.context)
        lines.append(_show_claim(number, claim, zone, with_context=not repeated))
    return Case(shown, "\n".join(lines))


def for_topic(topic: Sequence[Claim], case: Case, verdict: Verdict) -> Verdict:
    """By claim id. A claim that was not shown goes with one that has its value, or else stands alone."""
    placed = {claim.id: verdict.placements[str(number)] for number, claim in enumerate(case.shown, 1)}
    by_value = {claim.says.value.key: placed[claim.id] for claim in case.shown if placed[claim.id].role != "aside"}
    for claim in topic:
        if claim.id not in placed:
            like = by_value.setdefault(claim.says.value.key, Placement("A", question=-1 - len(by_value)))
            placed[claim.id] = Placement(like.answer, "states", like.question)
    return Verdict(verdict.reason, placed, verdict.doubtful)


def _choose(topic: Sequence[Claim]) -> tuple[Claim, ...]:
    """What decides a large topic: each value's first claim, then changes, living records and the newest."""
    by_value: dict[str, list[Claim]] = defaultdict(list)
    for claim in topic:
        by_value[claim.says.value.key].append(claim)
    firsts = {claims[0].id for claims in by_value.values()}
    ranked = sorted(topic, key=lambda c: (c.id in firsts, c.says.stance != "states", c.living, c.since))
    kept = {claim.id for claim in ranked[-MOST_SHOWN:]}
    return tuple(claim for claim in topic if claim.id in kept)


def _show_claim(number: int, claim: Claim, zone: ZoneInfo, *, with_context: bool) -> str:
    lines = [tag("quote", inert(claim.citation.quote))]
    lines += [tag("support", inert(citation.quote), author=citation.author) for citation in claim.support]
    lines += [tag("context", inert(claim.context))] if with_context else []
    history = {"page": "minutes", "ticket": "closed ticket"}.get(claim.kind, claim.kind)
    return tag(
        "claim",
        "\n".join(lines),
        n=number,
        at=f"{claim.since.astimezone(zone):%a %Y-%m-%d %H:%M}",
        kind=f"{claim.citation.source} {claim.kind if claim.living else history}",
        place=" > ".join(filter(None, dict.fromkeys((claim.citation.place, claim.title, *claim.headings)))),
        author=claim.citation.author,
        edited_away=claim.until and f"{claim.until.astimezone(zone):%Y-%m-%d %H:%M}",
        question=claim.says.question,
        value=claim.says.value.text,
    )


def _read(cases: Sequence[Case], reply: Judgement) -> dict[int, Verdict]:
    verdicts = {}
    for entry in reply.topics:
        placements = {str(c.claim): Placement(c.answer.strip().upper()[:20], c.role, c.question) for c in entry.claims}
        known = 1 <= entry.topic <= len(cases)
        if known and placements.keys() >= {str(n + 1) for n in range(len(cases[entry.topic - 1].shown))}:
            reason = " ".join(clean_text(entry.reason).split())[:600]
            verdicts[entry.topic - 1] = Verdict(reason, placements, entry.doubtful)
    return verdicts


def _show(number: int, case: Case) -> str:
    return tag("topic", case.text, n=number)


JUDGE = Task("judge", Judgement, _show, _read, characters=20_000, items=12, reply_share=0.15)
