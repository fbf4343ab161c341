"""Lines about blockers, commitments that are overdue and requests that nobody answered."""

from collections.abc import Iterator
from dataclasses import replace

from nightwiki.digest import ranking
from nightwiki.digest.lines import Line
from nightwiki.digest.minor import is_only_asked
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
    began, raises, chased = morning.day_of(fact.valid_from), {fact.id: 1}, _is_chased(morning, fact)
    if kind == "blocker":
        times = 0 if anew else morning.times(fact.id)
        if times and not morning.may_repeat(fact.id):
            return None
        raises = {fact.id: times + 1}
        rank = ranking.BLOCKER - (ranking.REPEAT_COSTS if times else 0)
        remark = f". Still blocked after {(morning.today - began).days} days" if times else ""
        remark += f". Owner: {owner}" if owner else ""
    elif kind == "commitment":
        key = fingerprint("chased" if chased else "overdue", fact.id, due)
        if due is None or due >= morning.today or key in morning.raised:
            return None
        raises[key], rank = 1, ranking.OVERDUE
        remark = (
            f". Due {spoken_day(due, morning.today)}{f' from {owner}' if owner else ''}, with no word that it is done"
        )
    else:
        key = fingerprint("chased", fact.id) if chased else fact.id
        if key in morning.raised or began > morning.working_day(-UNANSWERED_WORKING_DAYS):
            return None
        raises[key], rank = 1, ranking.REQUEST
        remark = f". No answer{f' from {owner}' if owner else ''} yet"
    if chased:
        remark += f". It came up again {_on(morning, fact)}"
    text = spans(statement(morning, fact), origin(morning, first), remark)
    line = line_about(morning, fact, "blocked", text, rank + ranking.weight(morning, fact, fact.reinforced))
    # Work is often done, and questions answered, where we cannot see: silence alone is too weak to lead.
    return replace(line, raises=raises, leads=chased or (kind == "blocker" and not is_only_asked(fact)))


def _is_chased(morning: Morning, fact: Fact) -> bool:
    """Whether someone has spoken of a commitment or request as still open, when it should have been done."""
    assert fact.work
    since = fact.work.due or morning.day_of(fact.valid_from)
    return fact.work.kind != "blocker" and fact.mentions > 1 and morning.day_of(fact.reinforced) > since


def _on(morning: Morning, fact: Fact) -> str:
    day = spoken_day(morning.day_of(fact.reinforced), morning.today)
    return day if day.isalpha() else f"on {day}"


def _ended(morning: Morning, fact: Fact) -> Line:
    assert fact.work
    word = {"blocker": "No longer blocked", "commitment": "Done", "request": "Answered"}[fact.work.kind]
    text = spans(statement(morning, fact), f". {word}", origin(morning, fact.citations[0]))
    return replace(line_about(morning, fact, "resolved", text, ranking.RESOLVED), leads=fact.work.kind == "blocker")
