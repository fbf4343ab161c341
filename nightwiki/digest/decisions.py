"""Lines about what was decided, changed or withdrawn. A plain new fact seldom gets one."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace

from nightwiki.digest import ranking
from nightwiki.digest.lines import Line, Span
from nightwiki.digest.morning import Morning
from nightwiki.digest.wording import day_in, line_about, origin, place, shown, spans, statement, topic
from nightwiki.model.fact import Answer, Fact
from nightwiki.model.value import Value
from nightwiki.reconciling.subjects import GENERAL
from nightwiki.values import same_value

FROM_ONE_RECORD = 3
"""More than this from one record go in the thread."""
_DETAILS = {"text", "yes-no"}


def decision_lines(morning: Morning, told: Collection[str]) -> Iterator[Line]:
    """`told` are the facts whose present answer a line about a conflict already gives."""
    moved = filter(None, (morning.facts.get(name) for name in morning.moves.before if name not in told))
    lines = [
        (line, fact) for fact in moved if not (fact.work or morning.is_silenced(fact)) if (line := _line(morning, fact))
    ]
    doubted = {conflict.fact for conflict in morning.conflicts if conflict.doubtful}
    taken = Counter(morning.facts[name].citations[0].record for name in told if name in morning.facts)
    for line, fact in sorted(lines, key=lambda pair: -pair[0].rank):
        first = fact.citations[0]
        # Beside what a message changes, the rest of it is mostly the reason.
        most = 1 if morning.is_message(first) and line.rank < ranking.CHANGED else FROM_ONE_RECORD
        leads = line.leads and taken[first.record] < most and fact.id not in doubted and not _is_hearsay(morning, fact)
        taken[first.record] += leads
        yield replace(line, leads=leads)


def _is_hearsay(morning: Morning, fact: Fact) -> bool:
    """Said once in passing, and hard to follow for someone who was not there: about no subject, or a question."""
    first = fact.citations[0]
    in_passing = fact.mentions == 1 and morning.is_message(first)
    unclear = morning.name_of(fact.subject) == GENERAL or (len(fact.citations) == 1 and first.quote.endswith("?"))
    return in_passing and unclear and fact.id not in morning.moves.corrected


def _line(morning: Morning, fact: Fact) -> Line | None:
    before, answer = morning.moves.before[fact.id], fact.answers[0]
    if fact.status == "withdrawn":
        is_news = before and fact.id in morning.raised and _lost_evidence(morning, fact, answer)
        return _withdrawn(morning, fact) if is_news else None
    if fact.status == "disputed":
        return None
    weight = ranking.weight(morning, fact, answer.valid_from)
    old = before.answers[0] if before and before.status == "current" else _earlier(morning, fact)
    if old and not _alike(old.value, answer.value):
        regrouped = answer.valid_from < old.valid_from and not _lost_evidence(morning, fact, old)
        return None if regrouped else _changed(morning, fact, old, weight)
    if before and old:
        return None
    text = spans(statement(morning, fact), origin(morning, answer.citations[0]))
    if answer.stance != "states" or fact.id in morning.moves.corrected:
        # One person's word on a detail, which nobody took up and which replaces nothing that we knew.
        aside = len(fact.citations) == 1 and morning.is_message(answer.citations[0]) and answer.value.type in _DETAILS
        return replace(line_about(morning, fact, "changed", text, ranking.DECIDED + weight), leads=not aside)
    day = day_in(answer.value)
    if day and day > morning.today and morning.is_message(answer.citations[0]):
        return replace(line_about(morning, fact, "changed", text, ranking.NOTED + weight), leads=False)
    return None


def _earlier(morning: Morning, fact: Fact) -> Answer | None:
    """For a fact that we learned together with its history: the answer that the team knew before the news."""
    known = [answer for answer in fact.replaced if morning.day_of(answer.valid_from) < morning.news_from]
    return known[-1] if known else next(iter(fact.replaced), None)


def _lost_evidence(morning: Morning, fact: Fact, answer: Answer) -> bool:
    return fact.id in morning.moves.corrected or morning.was_taken_back(answer.citations[0])


def _alike(old: Value, new: Value) -> bool:
    return old.key == new.key or same_value(old, new)


def _changed(morning: Morning, fact: Fact, old: Answer, weight: float) -> Line:
    answer = fact.answers[0]
    value, was = Span(shown(morning, answer.value), strong=True), shown(morning, old.value)
    if answer.valid_from < old.valid_from:
        said = spans("Back to ", value, origin(morning, answer.citations[0]), f": {was} was taken back")
    else:
        said = spans("Now ", value, f", was {was}", origin(morning, answer.citations[0]))
    line = line_about(morning, fact, "changed", spans(topic(morning, fact), " ", said), ranking.CHANGED + weight)
    return replace(line, citations=(*answer.citations, old.citations[0]))


def _withdrawn(morning: Morning, fact: Fact) -> Line:
    corrected = fact.id in morning.moves.corrected
    why = spans("It was corrected") if corrected else spans(place(fact.citations[0]), " no longer says so")
    return line_about(
        morning, fact, "changed", spans("Withdrawn: ", statement(morning, fact), ". ", why), ranking.DECIDED
    )
