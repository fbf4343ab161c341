"""Which answers stand, and which were replaced. Newest does not win: a change needs evidence of a change."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from nightwiki.model.claim import Claim
from nightwiki.model.correction import is_correction_id
from nightwiki.reconciling.topics import Placed
from nightwiki.values import same_value


@dataclass(slots=True)
class Run:
    """One record saying one answer without a break, however it was reworded."""

    answer: str
    claim: Claim
    """In its latest wording, with the date of its first."""
    changed: datetime | None
    """When its words first said that this replaces something."""
    edits: set[str] = field(default_factory=set)
    """The answers that its record gave in its place before."""


@dataclass(frozen=True, slots=True)
class Spell:
    """A time for which an answer stood."""

    run: Run
    start: datetime
    end: datetime | None = None
    by_change: bool = False


@dataclass
class Timeline:
    runs: list[Run]
    standing: dict[str, Spell] = field(default_factory=dict)
    replaced: dict[str, datetime] = field(default_factory=dict)
    past: list[Spell] = field(default_factory=list)

    def live(self, answer: str) -> list[Run]:
        return [run for run in self.runs if run.answer == answer and run.claim.until is None]


def trace(topic: Sequence[Placed]) -> Timeline:
    timeline = Timeline(_runs([placed for placed in topic if placed[1].role != "aside"]))
    events = [(run.claim.since, False, run) for run in timeline.runs if run.changed != run.claim.since]
    events += [(run.changed, True, run) for run in timeline.runs if run.changed]
    values = {(run.answer, run.claim.says.value) for run in timeline.runs}
    final = _final_changes(timeline.runs)
    # At equal times a change comes last, as when minutes recall the old answer and then give the new one.
    events.sort(key=lambda e: (e[0], e[1], e[1] and e[2].answer in final[e[0]], e[2].claim.id))
    for at, changes, run in events:
        standing = timeline.standing
        equals = final[at] if changes and run.answer in final[at] else {run.answer}
        displaced = (set(standing) if changes else run.edits & standing.keys()) - equals
        for answer in sorted(displaced):
            timeline.past.append(replace(standing.pop(answer), end=at))
            timeline.replaced[answer] = at
        if changes and (old := run.claim.says.replaces):
            named = {answer for answer, value in values if answer != run.answer and same_value(value, old)}
            timeline.replaced = dict.fromkeys(named, at) | timeline.replaced
        if changes or displaced:
            timeline.replaced.pop(run.answer, None)
        if run.answer not in timeline.replaced:
            standing.setdefault(run.answer, Spell(run, at, by_change=changes or bool(displaced)))
    timeline.standing = {answer: spell for answer, spell in timeline.standing.items() if timeline.live(answer)}
    return timeline


def _final_changes(runs: Sequence[Run]) -> dict[datetime, set[str]]:
    """By time, the answers changed to that no other change of that time names as the old one. None outranks another."""
    at_once: dict[datetime, list[Run]] = defaultdict(list)
    for run in runs:
        if run.changed:
            at_once[run.changed].append(run)
    final = {}
    for at, each in at_once.items():
        olds = [(run.answer, old) for run in each if (old := run.claim.says.replaces)]
        named = {r.answer for r in each for by, old in olds if by != r.answer and same_value(r.claim.says.value, old)}
        answers = {run.answer for run in each}
        ruled = {int(run.claim.id[1:]): run.answer for run in each if is_correction_id(run.claim.id)}
        final[at] = {ruled[max(ruled)]} if ruled else answers - named or answers
    return final


def _runs(topic: Sequence[Placed]) -> list[Run]:
    by_record: dict[str, list[Run]] = defaultdict(list)
    ending: dict[tuple[str, datetime | None], list[Run]] = defaultdict(list)
    for claim, placement in sorted(topic, key=lambda placed: (placed[0].since, placed[0].id)):
        record = claim.citation.record
        changed = claim.since if placement.role == "changes" else None
        before = ending[record, claim.since]
        if run := next((run for run in before if run.answer == placement.answer), None):
            before.remove(run)
            first = run.claim
            citation = replace(claim.citation, at=first.citation.at, author=first.citation.author)
            run.claim, run.changed = replace(claim, since=first.since, citation=citation), run.changed or changed
        else:
            by_record[record].append(run := Run(placement.answer, claim, changed))
        ending[record, claim.until].append(run)
    kept = []
    for runs in by_record.values():
        # What was edited away with nothing in its place is taken back, as if it had never been said.
        last_start = max((run.claim.since for run in runs if run.claim.until is None), default=None)
        for run in runs:
            if run.claim.until is None or (last_start and run.claim.until <= last_start):
                run.edits = _edited_from(run, runs)
                kept.append(run)
    return kept


def _edited_from(run: Run, runs: Sequence[Run]) -> set[str]:
    """The answers that ended as this began or, if the record gave none for a while, those that it gave last."""
    since = run.claim.since
    ends = [old.claim.until for old in runs if old.claim.since < since]
    over = [end for end in ends if end and end <= since]
    last = max(over) if over and len(over) == len(ends) else since
    return {old.answer for old in runs if old is not run and old.claim.until in (last, since)}
