"""Which claims of a topic give the same answer. Where a disagreement is not sure, it becomes two questions."""

from collections.abc import Sequence
from typing import Literal

from nightwiki.model.claim import Claim
from nightwiki.model.partition import Partition
from nightwiki.model.topic import Placement, Verdict
from nightwiki.reading.local.agreeing import agree
from nightwiki.reading.local.matching import Matcher
from nightwiki.reading.local.words import cue

LEAST = -1.2
"""Grouping has weighed each link against its rivals. This only parts answers that a chain of links has joined."""
SURE = 1.5
"""The log-odds below which a conflict is marked as doubtful."""
MOST_COMPARED = 8
_RETURNING = cue(
    r"back|revert\w*|return\w*|again|after all|original\w*|undo\w*|restor\w+|cancel\w*|scratch that|instead"
)


def judge_topic(topic: Sequence[Claim], matcher: Matcher) -> Verdict:
    answers = _answers(topic)
    questions = Partition(answers)
    weakest = SURE
    names = list(answers)
    for place, name in enumerate(names):
        for earlier in names[max(0, place - MOST_COMPARED) : place]:
            if (odds := _opposed(answers[earlier], answers[name], matcher)) is not None:
                questions.join(earlier, name)
                weakest = min(weakest, odds)
    numbers = {root: number for number, root in enumerate(dict.fromkeys(map(questions.find, names)))}
    placements = {
        claim.id: Placement(name, _role(claim, claims, topic), numbers[questions.find(name)])
        for name, claims in answers.items()
        for claim in claims
    }
    return Verdict(_reason(len(names), len(numbers)), placements, doubtful=weakest < SURE)


def _role(claim: Claim, same: Sequence[Claim], topic: Sequence[Claim]) -> Literal["states", "changes"]:
    """An answer that was replaced comes back only on words that say so: more often, someone missed the news."""
    if claim.says.stance != "changes":
        return "states"
    first = min(each.since for each in same)
    replaced = any(c.says.stance == "changes" and first < c.since < claim.since and c not in same for c in topic)
    return "states" if replaced and not (claim.says.replaces or _RETURNING.search(claim.line)) else "changes"


def _answers(topic: Sequence[Claim]) -> dict[str, list[Claim]]:
    """Exact values go first, so that "in May" cannot make two days of May one answer."""
    answers: dict[str, list[Claim]] = {}
    for claim in sorted(
        topic,
        key=lambda claim: (
            claim.says.value.type == "date" and (len(claim.says.value.key) < 10 or bool(claim.says.traits.get("or")))
        ),
    ):
        alike = (n for n, (first, *_) in answers.items() if agree(first.says, claim.says))
        answers.setdefault(next(alike, claim.id), []).append(claim)
    return answers


def _opposed(ours: Sequence[Claim], theirs: Sequence[Claim], matcher: Matcher) -> float | None:
    """How sure it is that two answers are to one question, or None where that is not sure enough."""
    pairs = [(a, b) for a in ours[-MOST_COMPARED:] for b in theirs[-MOST_COMPARED:]]
    odds = max(matcher.odds(a, b) for a, b in pairs)
    changed = any(_replaces(a, b) or _replaces(b, a) for a, b in pairs)
    # Two remarks that differ are seldom a standing disagreement: one side must be something that people consult.
    consulted = any(claim.living for claim in (*ours, *theirs))
    return odds if odds > LEAST and (changed or consulted) else None


def _replaces(new: Claim, old: Claim) -> bool:
    edited = new.citation.record == old.citation.record and old.until == new.since
    return edited or (new.says.stance == "changes" and new.since >= old.since)


def _reason(answers: int, questions: int) -> str:
    if answers == 1:
        return "The statements give one answer in different words."
    if questions == answers:
        return "The statements are alike, but not enough to be sure that they answer one question."
    return "The statements name the same thing and attribute, and their values differ."
