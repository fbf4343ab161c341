"""Dividing a digest among the team's channel and the channels of projects."""

from collections.abc import Mapping
from dataclasses import replace

from nightwiki.digest.lines import Agenda, Digest


def divide(digest: Digest, main: str | None, of_project: Mapping[str, str], *, when_quiet: bool) -> dict[str, Digest]:
    """What each channel gets. A line goes to one channel; what was not read is said in all, as it explains silence."""

    def channel_of(project: str | None) -> str | None:
        return of_project.get(project or "", main)

    parts = {}
    for channel in dict.fromkeys(filter(None, (main, *of_project.values()))):
        agenda = digest.agenda and Agenda(
            tuple(each for each in digest.agenda.projects if channel_of(each.project) == channel), digest.agenda.read
        )
        lines = tuple(line for line in digest.lines if channel_of(line.project) == channel)
        part = replace(digest, lines=lines, agenda=agenda)
        if main and channel != main:
            part = replace(part, summary=None, left_out=None)
        if not part.has_news:
            part = replace(part, lines=(), left_out=None)
        if when_quiet or not part.quiet:
            parts[channel] = part
    return parts


def held_back(digest: Digest, parts: Mapping[str, Digest]) -> set[str]:
    """The conflicts that no channel is shown, because they were only for a thread. They keep their turn."""
    shown = {line.id for part in parts.values() for line in part.lines}
    return {line.id for line in digest.lines if line.id and line.conflict and not line.leads and line.id not in shown}
