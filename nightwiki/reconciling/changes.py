"""What moved between a fact as it was stored and as it is now."""

from dataclasses import replace
from datetime import UTC, date, datetime, time

from nightwiki.model.change import Cause, Change
from nightwiki.model.fact import Answer, Conflict, Fact, Side
from nightwiki.values import same_value

_WORDED = {"text", "choice", "yes-no"}


def carry_over(before: Fact | None, after: Fact) -> Fact:
    """An answer that has not changed keeps the night on which we learned it."""
    return replace(after, learned=before.learned) if before and not _moved(before, after) else after


def fact_change(before: Fact | None, after: Fact, cause: Cause, night: date) -> Change | None:
    stood = before is not None and before.status != "withdrawn"
    if after.status == "withdrawn":
        return Change("withdrawn", cause, night, _start_of(night), after, before) if stood else None
    if before is None or not stood:
        return Change("added", cause, night, after.valid_from, after)
    if after.status == "current" and _moved(before, after):
        # Going back to an older answer, as after a deletion, happens now and not when that was first said.
        happened = after.valid_from if after.valid_from > before.valid_from else _start_of(night)
        return Change("changed", cause, night, happened, after, before)
    return None


def conflict_change(
    before: Conflict | None, after: Conflict | None, fact: Fact, cause: Cause, night: date
) -> Change | None:
    if after is None:
        closed = replace(before, closed=night) if before else None
        return Change("closed", cause, night, _start_of(night), fact, conflict=closed) if closed else None
    is_news = (
        before is None
        or before.kind != after.kind
        or any(not any(_alike(old, new) for old in before.sides) for new in after.sides)
    )
    return Change("opened", cause, night, after.since, fact, conflict=after) if is_news else None


def _alike(old: Side, new: Side) -> bool:
    return old.outdated == new.outdated and (
        same_value(old.value, new.value) or old.citations[0].record == new.citations[0].record
    )


def _moved(before: Fact, after: Fact) -> bool:
    if before.status != after.status or len(before.answers) != len(after.answers):
        return True
    if after.work:
        return before.value != after.value
    return not all(_same_answer(old, new) for old, new in zip(before.answers, after.answers, strict=True))


def _same_answer(old: Answer, new: Answer) -> bool:
    if old.value.type not in _WORDED and new.value.type not in _WORDED:
        return same_value(old.value, new.value)
    # A model that reads a grown thread again may word the same answer differently.
    shared = {(c.record, c.at) for c in old.citations[:1]} & {(c.record, c.at) for c in new.citations}
    return old.value.key == new.value.key or bool(shared) or any(c in old.citations for c in new.citations)


def _start_of(night: date) -> datetime:
    return datetime.combine(night, time(), UTC)
