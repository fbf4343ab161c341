"""A topic's fact and conflict, as a function of its claims and their verdict."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime

from nightwiki.model.claim import CLOSED, OPEN, Citation, Claim, Stance
from nightwiki.model.correction import is_correction_id
from nightwiki.model.fact import Answer, Conflict, Fact, Side
from nightwiki.model.value import Value
from nightwiki.reconciling.polarity import one_polarity
from nightwiki.reconciling.timeline import Run, Spell, Timeline, trace
from nightwiki.reconciling.topics import Placed, oldest_first

MOST_CITED = 6
MOST_REPLACED = 20


@dataclass(frozen=True, slots=True)
class Resolution:
    """Neither has its id yet."""

    fact: Fact | None = None
    conflict: Conflict | None = None


def resolve(topic: Sequence[Placed], night: date, reason: str = "", *, doubtful: bool = False) -> Resolution:
    if topic[0][0].says.work:
        return Resolution(_open_work(oldest_first(run.claim for run in trace(topic).runs), night))
    timeline = trace(one_polarity(topic))
    if not timeline.standing or all(run.claim.says.provisional for run in timeline.runs):
        return Resolution()
    claims = [run.claim for run in timeline.runs]
    answers = tuple(_answer(spell, timeline.live(answer)) for answer, spell in timeline.standing.items())
    support = [run.claim for answer in timeline.standing for run in timeline.live(answer)]
    subject = _subject(claims)
    fact = Fact(
        id="",
        subject=subject.says.subject,
        subject_kind=subject.says.subject_kind,
        question=subject.says.question,
        status="current" if len(answers) == 1 else "disputed",
        answers=answers,
        replaced=tuple(_answer(spell, [spell.run]) for spell in timeline.past[-MOST_REPLACED:]),
        learned=night,
        reinforced=max(claim.since for claim in support),
        mentions=len({claim.citation.record for claim in support}),
        reason=reason,
    )
    conflict = _conflict(fact, timeline)
    return Resolution(fact, conflict and replace(conflict, doubtful=doubtful))


def as_it_stood(topic: Sequence[Placed], end: datetime) -> list[Placed]:
    """The claims that had been made before `end`, with later edits undone."""
    return [
        (replace(claim, until=None) if claim.until and claim.until >= end else claim, placement)
        for claim, placement in topic
        if claim.since < end
    ]


def _conflict(fact: Fact, timeline: Timeline) -> Conflict | None:
    sides = [Side(answer.value, answer.statement, answer.citations) for answer in fact.answers]
    if len(sides) > 1:
        return Conflict("", "", "disputed", fact.subject, fact.question, tuple(sides), fact.valid_from, fact.learned)
    starts = []
    for answer, replaced in timeline.replaced.items():
        if stale := [run.claim for run in timeline.live(answer) if run.claim.living]:
            first = stale[0]
            cited = _citations(stale)
            sides.append(Side(first.says.value, first.says.statement, cited, True, first.editor, first.edited))
            starts.append(max(replaced, min(claim.since for claim in stale)))
    if not starts:
        return None
    return Conflict("", "", "stale", fact.subject, fact.question, tuple(sides), min(starts), fact.learned)


def _answer(spell: Spell, runs: Sequence[Run]) -> Answer:
    claims = [
        run.claim
        for run in sorted(
            runs,
            key=lambda run: (run is not spell.run, not run.claim.living, -run.claim.since.timestamp(), run.claim.id),
        )
    ]
    # A correction outranks all other evidence for its answer.
    ruled = [claim for claim in claims if is_correction_id(claim.id) and claim.since >= spell.start]
    ruled.sort(key=lambda claim: (claim.since, int(claim.id[1:])), reverse=True)
    claims = ruled + [claim for claim in claims if claim not in ruled]
    value = _most_exact([claim.says.value for claim in claims])
    # A page words a thing for readers who were not there.
    worded = min(
        ruled[:1] or claims, key=lambda c: (c.says.value.key != value.key, c.says.provisional, c.kind == "message")
    )
    stance: Stance = (
        "changes" if spell.by_change else "decides" if spell.run.claim.says.stance != "states" else "states"
    )
    # Only that of the claim which is cited first, since the digest credits it to that record.
    headline = claims[0].says.headline
    return Answer(value, worded.says.statement, _citations(claims), spell.start, spell.end, stance, headline)


def _most_exact(values: Sequence[Value]) -> Value:
    return max(values, key=lambda value: (len(value.key) if value.type == "date" else 0, bool(value.unit)))


def _citations(claims: Sequence[Claim]) -> tuple[Citation, ...]:
    cited = [citation for claim in claims[:MOST_CITED] for citation in (claim.citation, *claim.support)]
    distinct: dict[tuple[str, str], Citation] = {}
    for citation in cited:
        distinct.setdefault((citation.record, citation.quote), citation)
    return tuple(distinct.values())


def _subject(claims: Sequence[Claim]) -> Claim:
    """The claim whose subject and question name the topic."""
    claims = [claim for claim in claims if not is_correction_id(claim.id)] or claims
    votes = Counter(claim.says.subject.casefold() for claim in claims if claim.says.subject)
    return min(
        claims,
        key=lambda c: (-votes[c.says.subject.casefold()], c.says.provisional, c.kind != "page", c.since, c.id),
    )


def _open_work(topic: Sequence[Claim], night: date) -> Fact | None:
    live = [claim for claim in topic if claim.until is None]
    opening = [claim for claim in live if claim.says.value == OPEN]
    if all(claim.says.provisional for claim in opening):
        return None
    first, last = opening[0], opening[-1]
    closing = [claim for claim in live if claim.says.value == CLOSED and claim.since >= last.since]
    answers = [Answer(OPEN, first.says.statement, _citations(opening), first.since)]
    if closing or all(claim.closed for claim in opening):
        ended = closing[0].since if closing else last.since
        closed = Answer(CLOSED, first.says.statement, _citations(closing or opening), ended)
        answers = [closed, replace(answers[0], valid_to=ended)]
    works = [claim.says.work for claim in reversed(opening) if claim.says.work]
    work = replace(
        works[0],
        owner=next((work.owner for work in works if work.owner), None),
        due=next((work.due for work in works if work.due), None),
    )
    says = _subject(opening).says
    return Fact(
        "",
        says.subject,
        says.subject_kind,
        says.question,
        "current",
        (answers[0],),
        tuple(answers[1:]),
        night,
        last.since,
        len({claim.citation.record for claim in opening}),
        work=work,
    )
