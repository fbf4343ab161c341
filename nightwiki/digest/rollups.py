"""One line for each project's tickets: due dates missed, due dates near, work finished."""

from collections import defaultdict
from collections.abc import Iterator

from nightwiki.digest import ranking
from nightwiki.digest.lines import Line, Text
from nightwiki.digest.morning import Morning
from nightwiki.digest.tickets import Ticket
from nightwiki.digest.wording import LONGEST_NAME, clip, joined, link, spans, spoken_day
from nightwiki.model.fingerprint import fingerprint

NEAR_WORKING_DAYS = 2
MISSED_DAYS = 14
NAMED = 3
MISSED, NEAR, FINISHED = "overdue", "due soon", "finished"


def ticket_lines(morning: Morning) -> Iterator[Line]:
    for name, tickets in tickets_by_project(morning).items():
        states: dict[str, list[Ticket]] = {MISSED: [], NEAR: [], FINISHED: []}
        raises = {}
        for ticket in sorted(tickets, key=lambda t: (not t.milestone, t.due or morning.today, t.citation.record)):
            state = _state(morning, ticket)
            key = fingerprint(state, ticket.citation.record, ticket.due or "" if ticket.open else ticket.finished)
            if state and key not in morning.raised:
                states[state].append(ticket)
                raises[key] = 1
        if not raises:
            continue
        named = [ticket.citation for each in states.values() for ticket in each[:NAMED]]
        parts = [_listed(morning, state, each) for state, each in states.items() if each]
        project = morning.project_of(name)
        yield Line(
            "tickets",
            None,
            name,
            spans(f"{clip(name, LONGEST_NAME)}: ", joined(parts, ". ")),
            ranking.OVERDUE if states[MISSED] else ranking.TICKETS + min(len(raises), 9),
            project.name if project else None,
            leads=bool(states[MISSED] or states[NEAR]) or _is_progress(states[FINISHED]),
            citations=tuple(named),
            raises=raises,
            tickets=tuple(citation.place for citation in named if citation.place),
        )


def tickets_by_project(morning: Morning) -> dict[str, list[Ticket]]:
    """Without those that are muted or archived."""
    grouped: dict[str, list[Ticket]] = defaultdict(list)
    for ticket in morning.tickets:
        if not morning.is_muted(ticket.citation.place):
            grouped[ticket.project].append(ticket)
    projects = {name: morning.project_of(name) for name in grouped}
    return {name: grouped[name] for name, project in sorted(projects.items()) if not (project and project.archived)}


def _is_progress(finished: list[Ticket]) -> bool:
    """One or two tickets are routine, unless the team planned around them."""
    return len(finished) >= NAMED or any(ticket.milestone or ticket.due for ticket in finished)


def _state(morning: Morning, ticket: Ticket) -> str | None:
    if ticket.finished:
        return FINISHED if morning.day_of(ticket.finished) >= morning.news_from else None
    if not ticket.open or ticket.due is None:
        return None
    if ticket.due < morning.today:
        return MISSED if (morning.today - ticket.due).days <= MISSED_DAYS else None
    return NEAR if ticket.due <= morning.working_day(NEAR_WORKING_DAYS) else None


def _listed(morning: Morning, state: str, tickets: list[Ticket]) -> Text:
    named = joined([_named(morning, ticket) for ticket in tickets[:NAMED]], "; ")
    return spans(
        f"{len(tickets):,} {state}: ", named, f"; and {len(tickets) - NAMED:,} more" if tickets[NAMED:] else ""
    )


def _named(morning: Morning, ticket: Ticket) -> Text:
    citation = ticket.citation
    day = morning.day_of(ticket.finished) if ticket.finished else ticket.due
    when = spoken_day(day, morning.today) if day else ""
    about = ", ".join(filter(None, (clip(ticket.assignee or "", LONGEST_NAME), when)))
    title = f" {clip(citation.quote, LONGEST_NAME)}" if citation.place not in {"", citation.quote} else ""
    return spans(link(citation.place or citation.quote, citation.url), title, f" ({about})")
