"""How counts, citations, facts and conflicts read at the terminal."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from zoneinfo import ZoneInfo

from interfaces.cli.terminal import say
from nightwiki.ledger.nights import Usage
from nightwiki.model.claim import Citation
from nightwiki.model.counting import counted
from nightwiki.model.fact import Conflict, Subject

CONFLICT_KINDS = {"stale": "Out of date", "disputed": "Disputed"}


def listed(counts: Mapping[str, int]) -> str:
    """Such as "3 new, 1 edited". Zeros are left out."""
    return ", ".join(f"{number:,} {what}" for what, number in counts.items() if number)


def local_day(at: datetime, zone: ZoneInfo) -> str:
    return at.astimezone(zone).date().isoformat()


def dollars(cost: float) -> str:
    return f"${cost:,.2f}" if cost >= 0.01 else "under $0.01"


def spent(usage: Usage) -> str:
    cost = f", {dollars(usage.cost)}" if usage.cost else ""
    return f"{counted(usage.requests, 'request')}, {counted(usage.tokens, 'token')}{cost}"


def subject_name(named: str, subjects: Mapping[str, Subject]) -> str:
    return subjects[named].name if named in subjects else named


def origin(citation: Citation, zone: ZoneInfo) -> str:
    return ", ".join(filter(None, (citation.author, citation.place, local_day(citation.at, zone))))


def show_citations(citations: Iterable[Citation], zone: ZoneInfo, indent: int) -> None:
    for citation in citations:
        say(" " * indent, f'"{citation.quote}"')
        say(" " * indent, (f"{origin(citation, zone)}  {citation.url or f'{citation.source}:{citation.id}'}", "dim"))


def show_conflict(conflict: Conflict, subjects: Mapping[str, Subject], zone: ZoneInfo) -> None:
    kind = (CONFLICT_KINDS[conflict.kind], "yellow")
    say((conflict.id, "bold"), "  ", kind, f"  {subject_name(conflict.subject, subjects)}: {conflict.question}")
    for side in conflict.sides:
        editor = f", last edited by {side.editor}" if side.editor else ""
        say("  ", (side.value.text, "bold"), f" (out of date{editor})" if side.outdated else "")
        show_citations(side.citations[:2], zone, 4)
