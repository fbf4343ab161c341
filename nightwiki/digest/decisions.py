"""Lines about what was decided, changed or withdrawn. A plain new fact seldom gets one."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace

from nightwiki.digest import ranking
from nightwiki.digest.lines import Line, Span
from nightwiki.digest.minor import echoes, is_detail, is_hearsay, is_minor_change, is_minor_decision, was_a_slip
from nightwiki.digest.morning import Morning
from nightwiki.digest.wording import (
    clip,
    day_in,
    line_about,
    origin,
    place,
    shown,
    spans,
    statement,
    topic,
    under_subject,
)
from nightwiki.model.fact import Answer, Fact
from nightwiki.model.value import Value
from nightwiki.values import same_value

FROM_ONE_RECORD = 3
"""More than this from one record go in the thread."""
A_LIST = 3
"""So many first answers in one message are a list, such as release notes."""


def decision_lines(morning: Morning, told: Collection[str]) -> Iterator[Line]:
    """`told` are the facts whose present answer a line about a conflict already gives."""
    moved = filter(None, (morning.facts.get(name) for name in morning.moves.before if name not in told))
    lines = [
        (line, fact) for fact in moved if not (fact.work or morning.is_silenced(fact)) if (line := _line(morning, fact))
    ]
    doubted = {conflict.fact for conflict in morning.conflicts if conflict.doubtful}
    on_top: dict[str, list[Fact]] = defaultdict(list)
    for name in filter(morning.facts.__contains__, told):
        on_top[morning.facts[name].citations[0].record].append(morning.facts[name])
    decided = Counter(fact.citations[0].record for line, fact in lines if line.rank < ranking.CHANGED)
    for line, fact in sorted(lines, key=lambda pair: _order(*pair)):
        record = fact.citations[0].record
        unsure = fact.id in doubted or is_hearsay(morning, fact)
        leads = line.leads and not (unsure or _is_crowded(morning, line, fact, on_top[record], decided[record]))
        on_top[record] += [fact] if leads else []
        yield replace(line, leads=leads)


def _order(line: Line, fact: Fact) -> tuple[bool, bool, float]:
    """Changes before first answers, and details after what they may echo."""
    return line.rank < ranking.CHANGED, is_detail(fact.answers[0]), -line.rank


def _is_crowded(morning: Morning, line: Line, fact: Fact, on_top: list[Fact], decided: int) -> bool:
    """`on_top` are the facts from its record that lead already, and `decided` counts that record's first answers."""
    if fact.id in morning.moves.corrected:
        return False
    if morning.is_message(fact.citations[0]) and line.rank < ranking.CHANGED:
        # Beside what a message changes, the rest of it is mostly the reason.
        listed = decided >= A_LIST and fact.mentions == 1 and fact.answers[0].value.type != "date"
        return bool(on_top) or (listed and not fact.answers[0].headline)
    return len(on_top) >= FROM_ONE_RECORD or any(echoes(morning, fact, other) for other in on_top)


def _line(morning: Morning, fact: Fact) -> Line | None:
    before, answer = morning.moves.before[fact.id], fact.answers[0]
    if fact.status == "withdrawn":
        is_news = before and fact.id in morning.raised and _lost_evidence(morning, fact, answer)
        return _withdrawn(morning, fact) if is_news else None
    if fact.status == "disputed":
        return None
    weight = ranking.weight(morning, fact, answer.valid_from)
    old = before.answers[0] if before and before.status == "current" else _earlier(morning, fact)
    if old and not before and was_a_slip(morning, old) and fact.id not in morning.moves.corrected:
        return _first_answer(morning, fact, ranking.NOTED + weight, leads=False)
    if old and not _alike(old.value, answer.value):
        regrouped = answer.valid_from < old.valid_from and not _lost_evidence(morning, fact, old)
        return None if regrouped else _changed(morning, fact, old, weight)
    if before and old:
        return None
    if answer.stance != "states" or answer.headline or fact.id in morning.moves.corrected:
        return _first_answer(morning, fact, ranking.DECIDED + weight, leads=not is_minor_decision(morning, fact))
    day = day_in(answer.value)
    if day and day > morning.today and morning.is_message(answer.citations[0]):
        return _first_answer(morning, fact, ranking.NOTED + weight, leads=False)
    return None


def _first_answer(morning: Morning, fact: Fact, rank: float, *, leads: bool) -> Line:
    text = spans(_news(morning, fact), origin(morning, fact.citations[0]))
    return replace(line_about(morning, fact, "changed", text, rank), leads=leads)


def _news(morning: Morning, fact: Fact) -> str:
    headline = fact.answers[0].headline
    return under_subject(morning, fact.subject, headline).rstrip(".") if headline else statement(morning, fact)


def _earlier(morning: Morning, fact: Fact) -> Answer | None:
    """For a fact that we learned together with its history: the answer that the team knew before the news."""
    known = [answer for answer in fact.replaced if morning.day_of(answer.valid_from) < morning.news_from]
    held = [answer for answer in fact.replaced if not was_a_slip(morning, answer)]
    return known[-1] if known else next(iter(held or fact.replaced), None)


def _lost_evidence(morning: Morning, fact: Fact, answer: Answer) -> bool:
    return fact.id in morning.moves.corrected or morning.was_taken_back(answer.citations[0])


def _alike(old: Value, new: Value) -> bool:
    return old.key == new.key or same_value(old, new)


def _changed(morning: Morning, fact: Fact, old: Answer, weight: float) -> Line:
    answer = fact.answers[0]
    value, was = Span(shown(morning, answer.value), strong=True), shown(morning, old.value)
    source, types = origin(morning, answer.citations[0]), {old.value.type, answer.value.type}
    if answer.valid_from < old.valid_from:
        text = spans(topic(morning, fact), " Back to ", value, source, f": {was} was taken back")
    elif len(types) > 1 and types != {"choice", "text"} and fact.id not in morning.moves.corrected:
        # Values of two kinds answer differently worded questions, so each needs its own words.
        before = "" if answer.headline else f". Before: {clip(old.statement).rstrip('.')}"
        text = spans(_news(morning, fact), source, before)
    else:
        text = spans(topic(morning, fact), " Now ", value, f", was {was}", source)
    line = line_about(morning, fact, "changed", text, ranking.CHANGED + weight)
    return replace(line, citations=(*answer.citations, old.citations[0]), leads=not is_minor_change(morning, fact, old))


def _withdrawn(morning: Morning, fact: Fact) -> Line:
    corrected = fact.id in morning.moves.corrected
    why = spans("It was corrected") if corrected else spans(place(fact.citations[0]), " no longer says so")
    return line_about(
        morning, fact, "changed", spans("Withdrawn: ", statement(morning, fact), ". ", why), ranking.DECIDED
    )
