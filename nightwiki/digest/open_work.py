"""Lines about blockers, commitments that are overdue and requests that nobody answered."""

from collections.abc import Iterator
from dataclasses import replace

from nightwiki.digest import ranking
from nightwiki.digest.lines import Line
from nightwiki.digest.morning import Morning
from nightwiki.digest.wording import LONGEST_NAME, clip, line_about, origin, spans, spoken_day, statement
from nightwiki.model.claim import CLOSED, OPEN
from nightwiki.model.fact import Fact
from nightwiki.model.fingerprint import fingerprint
from nightwiki.reconciling.expiry import is_open

UNANSWERED_WORKING_DAYS = 2
REMINDERS_A_DAY = 2


def work_lines(morning: Morning) -> Iterator[Line]:
    reminders = []
    for fact in morning.work:
        moved = fact.id in morning.moves.before
        if morning.is_silenced(fact) or (morning.again and not moved):
            continue
        before = morning.moves.before.get(fact.id)
        was_open = before is not None and before.answers[0].value == OPEN
        if fact.answers[0].value == CLOSED and was_open and fact.id in morning.raised:
            yield _ended(morning, fact)
        elif is_open(fact, morning.today, morning.settings.zone):
            line = _stuck(morning, fact, anew=moved and not was_open)
            if line and line.raises[fact.id] > 1:
                reminders.append(line)
            elif line:
                yield line
    # Blockers often clear where no source shows it, so a reminder is too unsure to lead.
    yield from (replace(line, leads=False) for line in sorted(reminders, key=lambda line: -line.rank)[:REMINDERS_A_DAY])


def _stuck(morning: Morning, fact: Fact, *, anew: bool) -> Line | None:
    assert fact.work
    kind, due, first = fact.work.kind, fact.work.due, fact.citations[0]
    owner = clip(fact.work.owner or "", LONGEST_NAME) if fact.work.owner != first.author else ""
    began, raises = morning.day_of(fact.valid_from), {fact.id: 1}
    if kind == "blocker":
        times = 0 if anew else morning.times(fact.id)
        if times and not morning.may_repeat(fact.id):
            return None
        raises = {fact.id: times + 1}
        rank = ranking.BLOCKER - (ranking.REPEAT_COSTS if times else 0)
        remark = f". Still blocked after {(morning.today - began).days} days" if times else ""
        remark += f". Owner: {owner}" if owner else ""
    elif kind == "commitment":
        # Once for each due day: it may have been done where we cannot see.
        key = fingerprint("overdue", fact.id, due)
        if due is None or due >= morning.today or key in morning.raised:
            return None
        raises[key], rank = 1, ranking.OVERDUE
        remark = (
            f". Due {spoken_day(due, morning.today)}{f' from {owner}' if owner else ''}, with no word that it is done"
        )
    else:
        if fact.id in morning.raised or began > morning.working_day(-UNANSWERED_WORKING_DAYS):
            return None
        rank, remark = ranking.REQUEST, f". No answer{f' from {owner}' if owner else ''} yet"
    text = spans(statement(morning, fact), origin(morning, first), remark)
    line = line_about(morning, fact, "blocked", text, rank + ranking.weight(morning, fact, fact.reinforced))
    return replace(line, raises=raises)


def _ended(morning: Morning, fact: Fact) -> Line:
    assert fact.work
    word = {"blocker": "No longer blocked", "commitment": "Done", "request": "Answered"}[fact.work.kind]
    text = spans(statement(morning, fact), f". {word}", origin(morning, fact.citations[0]))
    return line_about(morning, fact, "resolved", text, ranking.RESOLVED)
