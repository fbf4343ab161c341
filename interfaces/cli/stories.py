"""How `why` tells the story of a fact, a conflict or a record."""

from collections.abc import Mapping
from zoneinfo import ZoneInfo

from interfaces.cli.terminal import say
from interfaces.cli.wording import local_day, show_citations, show_conflict, subject_name
from nightwiki.model.change import Cause, Change
from nightwiki.model.counting import counted
from nightwiki.model.fact import Answer, Subject
from nightwiki.queries.why import FactStory, RecordStory

_CAUSES: dict[Cause, str] = {
    "source": "",
    "correction": " (by a correction)",
    "backfill": " (from a backfill)",
    "reader": " (on reading again)",
}


def show_fact(story: FactStory, subjects: Mapping[str, Subject], zone: ZoneInfo) -> None:
    fact = story.fact
    if conflict := story.conflict:
        show_conflict(conflict, subjects, zone)
        say((f"  Opened {conflict.opened}" + (f", closed {conflict.closed}" if conflict.closed else ""), "dim"))
        say()
    say((f"{fact.id}  {subject_name(fact.subject, subjects)}: {fact.statement}", "bold"))
    page = f" Page: {subjects[fact.subject].page}" if fact.subject in subjects else ""
    say(f"{fact.status.capitalize()}. Learned {fact.learned}; said in {counted(fact.mentions, 'record')}.{page}")
    if fact.reason:
        say(f"Judged: {fact.reason}")
    _heading("Evidence")
    for answer in fact.answers:
        _show_answer(answer, zone)
    if fact.replaced:
        _heading("It replaced")
        for answer in reversed(fact.replaced):
            _show_answer(answer, zone)
    cited = {(c.record, c.quote) for answer in (*fact.answers, *fact.replaced) for c in answer.citations}
    if others := [(c, p) for c, p in story.claims if (c.citation.record, c.citation.quote) not in cited]:
        _heading("Also considered")
        for claim, placement in others:
            edited = f" (edited away {local_day(claim.until, zone)})" if claim.until else ""
            say(f"  {claim.says.value.text}", " (asserts nothing)" if placement.role == "aside" else edited)
            show_citations([claim.citation], zone, 4)
    if story.corrections:
        _heading("Corrections")
        show_citations([claim.citation for claim in story.corrections], zone, 2)
    _heading("History")
    for change in story.changes:
        say(f"  {change.night}  {_change(change)}{_CAUSES[change.cause]}")


def show_record(story: RecordStory, zone: ZoneInfo) -> None:
    written = [version for version in story.versions if not version.deleted]
    if not written:
        say(f"This record is {story.state}, and no text of it is kept.")
        return
    record = written[-1]
    say((f"{record.source}:{record.id}", "bold"), f"  {record.kind}, {story.state}  {record.title or ''}".rstrip())
    if record.url:
        say((record.url, "dim"))
    _heading("Versions")
    for version in story.versions:
        say(f"  {version.at.astimezone(zone):%Y-%m-%d %H:%M}  {'deleted' if version.deleted else version.author or ''}")
    if story.claims:
        _heading("Claims")
    for claim, fact in story.claims:
        edited = f" (edited away {local_day(claim.until, zone)})" if claim.until else ""
        say("  ", (fact or "in no fact", "bold"), f"  {claim.says.statement}{edited}")
        say((f'    "{claim.citation.quote}"', "dim"))
    if story.refused:
        _heading("Left out")
    for refusal in story.refused:
        say(f"  {refusal.test.capitalize()}: {refusal.reason}")
        if refusal.quote:
            say((f'    "{refusal.quote}"', "dim"))
    if not (story.claims or story.refused):
        say()
        say("No claim rests on it. `nightwiki status` shows whether records are still waiting to be read.")


def _heading(text: str) -> None:
    say()
    say((text, "bold"))


def _show_answer(answer: Answer, zone: ZoneInfo) -> None:
    until = f" to {local_day(answer.valid_to, zone)}" if answer.valid_to else ""
    say("  ", (answer.value.text, "bold"), f", from {local_day(answer.valid_from, zone)}{until}")
    show_citations(answer.citations, zone, 4)


def _change(change: Change) -> str:
    if change.conflict and change.kind in ("opened", "closed"):
        return f"{change.conflict.id} {change.kind}: {change.conflict.kind}"
    was = f" (was {change.before.value})" if change.before and change.before.value != change.fact.value else ""
    return f"{change.kind}: {change.fact.value}{was}"
