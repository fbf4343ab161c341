"""The pages of one scope's memory, as text."""

import json
import posixpath
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from zoneinfo import ZoneInfo

import jinja2

from nightwiki.ledger.sessions import Episode
from nightwiki.memory.guides import skill_path
from nightwiki.memory.items import day, one_line
from nightwiki.model.entry import Entry, Skill
from nightwiki.model.scope import Scope
from wiki_repo.pages.text import escape, escape_label

KNOWLEDGE = "knowledge/remembered.md"
NOTES = "notes/remembered.md"
SESSIONS = "sessions/index.md"
ARCHIVE = "sessions/archive.md"
SKILLS = "skills/index.md"
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)


@dataclass(frozen=True)
class Shelf:
    """All that one scope's pages show. `entries` come newest first, without deleted ones."""

    scope: Scope
    entries: Sequence[Entry]
    skills: Sequence[Skill]
    sessions: frozenset[str]
    """The ids of those that have a page."""
    zone: ZoneInfo

    @cached_property
    def by_id(self) -> Mapping[str, Entry]:
        return {entry.id: entry for entry in self.entries}

    def overviews(self) -> dict[str, str]:
        episodes = [entry for entry in self.entries if entry.id in self.sessions]
        active, archived = ([e for e in episodes if (e.status == "archived") == which] for which in (False, True))
        said = [entry for entry in self.entries if entry.kind != "episode"]
        current = [entry for entry in said if entry.status == "current"]
        skills = [
            skill
            for skill in self.skills
            if any(v.steps or v.dead_ends or self.by_id.keys() & v.rules for v in skill.versions)
        ]
        pages = {skill_path(skill.name): self._render(skill_path(skill.name), "skill", skill=skill) for skill in skills}
        if said:
            pages[KNOWLEDGE] = self._render(KNOWLEDGE, "remembered", entries=current)
            pages[NOTES] = self._render(NOTES, "notes", entries=said)
        if skills:
            pages[SKILLS] = self._render(SKILLS, "skills", skills=skills)
        if episodes:
            pages[SESSIONS] = self._render(SESSIONS, "sessions", title="Sessions", episodes=active, archived=archived)
        if archived:
            pages[ARCHIVE] = self._render(
                ARCHIVE, "sessions", title="Archived sessions", episodes=archived, archived=[]
            )
        if self.scope.kind != "shared" and pages:
            pages["index.md"] = self._render("index.md", "index", entries=current, skills=skills, pages=set(pages))
        return pages

    def session_page(self, episode: Episode) -> str:
        return self._render(session_path(episode.id), "session", episode=episode)

    def _render(self, path: str, template: str, **given: object) -> str:
        def link(label: str, target: str) -> str:
            return f"[{escape_label(label)}]({posixpath.relpath(target, posixpath.dirname(path) or '.')})"

        def session(name: str) -> str:
            return link(name, session_path(name)) if name in self.sessions else name

        tools = {"link": link, "session": session, "text": escape, "fenced": _fenced, "quoted": _quoted}
        places = {"knowledge": KNOWLEDGE, "notes": NOTES, "sessions": SESSIONS, "archive": ARCHIVE, "skill": skill_path}
        page = _TEMPLATES.get_template(f"{template}.md.jinja")
        return page.render(shelf=self, places=places, day=lambda at: day(at, self.zone), **tools, **given)


def session_path(name: str) -> str:
    return f"sessions/{name}.md"


def _fenced(text: str) -> str:
    """With a fence that nothing inside can close."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text.strip()}\n{fence}"


def _quoted(text: str) -> str:
    """As a YAML string."""
    return json.dumps(one_line(text).replace("<", "‹").replace(">", "›"), ensure_ascii=False)
