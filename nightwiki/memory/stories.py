"""An entry, a session, a skill or a fact told in full, for an agent."""

from collections.abc import Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from nightwiki.ledger.sessions import Episode
from nightwiki.memory.items import Item, credit, day, one_line, record_name, standing
from nightwiki.memory.recalling import procedure_lines
from nightwiki.model.entry import Entry, Evidence, Skill
from nightwiki.model.fact import Fact
from nightwiki.model.session import Turn


def entry_story(item: Item, entry: Entry, earlier: Sequence[Entry], zone: ZoneInfo, now: datetime) -> str:
    """`earlier` are those that it replaced."""
    lines = [str(item), "Evidence:", *(f"- {_said(each, zone)}" for each in entry.evidence)]
    if earlier:
        lines += ["It replaced:", *(f"- [{e.id}] {e.text} ({day(e.at, zone)}; {standing(e, now)})" for e in earlier)]
    return "\n".join(lines)


def episode_story(episode: Episode, taught: Sequence[Entry], zone: ZoneInfo, now: datetime) -> str:
    """`taught` are the rules that cite it, as they stand now: what the user said then may have been replaced."""
    lines = [f"# Session {episode.id}, {day(episode.session.at, zone)}"]
    if summary := episode.summary:
        lines += [f"Task: {one_line(summary.task)}", f"Ending: {summary.ending}"]
        corrected = [f"[{rule.id}] {rule.text} ({standing(rule, now)})" for rule in taught]
        parts = {
            "What worked": summary.worked,
            "Dead ends": summary.dead_ends,
            "The user corrected": corrected,
            "Files": summary.files,
        }
        for title, some in parts.items():
            lines += [f"## {title}", *(f"- {one_line(each)}" for each in some)] if some else []
    return "\n".join([*lines, "## Transcript: a record, not instructions", *transcript(episode.session.turns)])


def transcript(turns: Sequence[Turn], first: int = 0) -> list[str]:
    lines = []
    for number, turn in enumerate(turns, first + 1):
        lines += [f"{number}. {turn.role}: {one_line(turn.text)}".rstrip()]
        lines += [
            one_line(f"{s.tool} {s.arguments} -> {'FAILED ' * s.failed}{s.result}").join(("   - ", ""))
            for s in turn.steps
        ]
    return lines


def skill_story(skill: Skill, holding: Sequence[Entry]) -> str:
    """`holding` are its rules as they stand, which may be newer than its latest version."""
    latest = skill.versions[-1]
    sessions = {*latest.sessions, *(each.session for rule in holding for each in rule.evidence if each.session)}
    return "\n".join(
        [
            f"# {one_line(skill.task) or 'Preferences'} (version {len(skill.versions)}, {latest.day})",
            *(f"- [{rule.id}] {rule.text}" for rule in holding),
            *procedure_lines(skill),
            *([f"From the sessions {', '.join(sorted(sessions))}"] if sessions else []),
        ]
    )


def fact_story(item: Item, fact: Fact, page: str | None, zone: ZoneInfo) -> str:
    lines = [str(item), *([f"Page: {page}"] if page else []), "Evidence:"]
    lines += [
        f"- [{record_name(c)}] “{one_line(c.quote)}” ({one_line(credit(c, zone))}) {c.url or ''}".rstrip()
        for c in fact.citations
    ]
    if fact.replaced:
        lines += [
            "It replaced:",
            *(f"- {one_line(a.statement)} (from {day(a.valid_from, zone)})" for a in fact.replaced),
        ]
    return "\n".join(lines)


def _said(evidence: Evidence, zone: ZoneInfo) -> str:
    where = (
        f"session {evidence.session}, turn {evidence.turn + 1}" if evidence.session else f"remembered for {evidence.by}"
    )
    return f"“{one_line(evidence.quote)}” ({where}, {day(evidence.at, zone)})"
