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
from nightwiki.values import same_value

FROM_ONE_RECORD = 3
"""More than this from one page or message go in the thread."""


def decision_lines(morning: Morning, told: Collection[str]) -> Iterator[Line]:
    """`told` are the facts whose present answer a line about a conflict already gives."""
    moved = (morning.facts.get(name) for name in morning.moves.before if name not in told)
    lines = [_line(morning, fact) for fact in moved if fact and not fact.work and not morning.is_silenced(fact)]
    taken = Counter[str]()
    for line in sorted(filter(None, lines), key=lambda line: -line.rank):
        taken[line.citations[0].record] += 1
        yield line if taken[line.citations[0].record] <= FROM_ONE_RECORD else replace(line, leads=False)


def _line(morning: Morning, fact: Fact) -> Line | None:
    before, answer = morning.moves.before[fact.id], fact.answers[0]
    if fact.status == "withdrawn":
        return _withdrawn(morning, fact) if before and fact.id in morning.raised else None
    if fact.status == "disputed":
        return None
    weight = ranking.weight(morning, fact, answer.valid_from)
    old = before.answers[0] if before and before.status == "current" else _earlier(morning, fact)
    if old and not _alike(old.value, answer.value):
        return _changed(morning, fact, old, weight)
    if before and old:
        return None
    text = spans(statement(morning, fact), origin(morning, answer.citations[0]))
    if answer.stance != "states" or fact.id in morning.moves.corrected:
        return line_about(morning, fact, "changed", text, ranking.DECIDED + weight)
    day, cited = day_in(answer.value), morning.cited.get(answer.citations[0].record)
    if day and day > morning.today and cited and cited.kind == "message":
        return replace(line_about(morning, fact, "changed", text, ranking.NOTED + weight), leads=False)
    return None


def _earlier(morning: Morning, fact: Fact) -> Answer | None:
    """For a fact that we learned together with its history: the answer that the team knew before the news."""
    known = [answer for answer in fact.replaced if morning.day_of(answer.valid_from) < morning.news_from]
    return known[-1] if known else next(iter(fact.replaced), None)


def _alike(old: Value, new: Value) -> bool:
    return old.key == new.key or same_value(old, new)


def _changed(morning: Morning, fact: Fact, old: Answer, weight: float) -> Line:
    answer = fact.answers[0]
    value, was = Span(shown(morning, answer.value), strong=True), shown(morning, old.value)
    if answer.valid_from < old.valid_from:
        said = spans("Back to ", value, origin(morning, answer.citations[0]), f": the source of {was} is gone")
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
