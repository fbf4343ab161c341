"""What was not read: a missing night, a source that failed, work left waiting."""

from collections.abc import Iterator

from nightwiki.digest.lines import Problem
from nightwiki.digest.morning import Morning
from nightwiki.digest.wording import calendar_day, clip, source_name
from nightwiki.ledger.sources import SourceState
from nightwiki.model.counting import counted
from nightwiki.model.fingerprint import fingerprint

_Said = tuple[str, str | None]
"""A text, and its id if it may be muted."""


def problems(morning: Morning) -> Iterator[Problem]:
    """An outage is said every day. A few bad items come back at growing intervals, or when their number changes."""
    for text, name in _outages(morning):
        key = fingerprint("outage", text)
        is_due = key not in morning.raised or morning.raised[key].day < morning.today
        if is_due and not (name and morning.is_muted(name)):
            yield Problem(key, text, id=name)
    for text, name in _bad_items(morning):
        if morning.may_repeat(key := fingerprint("items", text)) and not (name and morning.is_muted(name)):
            yield Problem(key, text, morning.times(key) + 1, name)


def _outages(morning: Morning) -> Iterator[_Said]:
    health = morning.health
    last = health.last_night
    missing = last is None or (health.expected is not None and last < health.expected)
    if last is None:
        yield "No night has completed yet, so nothing has been read", None
    elif missing:
        yield f"Last night's run did not complete. This is as of {calendar_day(last, morning.today)}", None
    for source in health.sources:
        untried = health.expected and (not source.attempted or morning.day_of(source.attempted) < health.expected)
        if source.error or (untried and not missing):
            yield _unread(morning, source), source.outage_id
    if health.waiting and not missing:
        yield f"Reading is not finished: {counted(health.waiting, 'item')} still waiting, so news may come late", None


def _unread(morning: Morning, source: SourceState) -> str:
    name = source_name(source.name)
    reason = clip(source.error or "no pull ran", 300).rstrip(".")
    if source.succeeded and morning.age(source.succeeded) > 1:
        return (
            f"{name} has not been read since {calendar_day(morning.day_of(source.succeeded), morning.today)}: {reason}"
        )
    return f"{name} was not read last night: {reason}"


def _bad_items(morning: Morning) -> Iterator[_Said]:
    for source in morning.health.sources:
        name = source_name(source.name)
        if source.failures and not source.error:
            example = clip(min(source.failures.values())).rstrip(".")
            such_as = ", such as" if len(source.failures) > 1 else ""
            yield (
                f"{counted(len(source.failures), 'item')} in {name} could not be read{such_as}: {example}",
                source.failures_id,
            )
        if source.held_deletions:
            yield f"{name} no longer lists {counted(source.held_deletions, 'record')}. None is deleted yet", None
    if morning.health.set_aside:
        yield f"The reader gave up on {counted(morning.health.set_aside, 'item')}. nightwiki status says why", None
