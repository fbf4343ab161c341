"""Policies and skills that people wrote. They are files in a wiki, and nothing here or in any tool writes one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import yaml

from nightwiki.config.memory import ProfileSettings
from nightwiki.home import Home
from nightwiki.memory.folders import folder_of, is_generated, read_file
from nightwiki.model.cleaning import clean_text
from nightwiki.model.remit import REMIT_FILE
from nightwiki.model.scope import Scope, ScopeKind

_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(.*?)\n---[ \t]*(?:\n|\Z)", re.DOTALL)
_HEADING = re.compile(r"^# +(.+)", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Guide:
    kind: Literal["policy", "skill"]
    scope: ScopeKind
    path: str
    name: str
    description: str
    subjects: tuple[str, ...]
    """Words and phrases whose mention brings it up."""
    always: bool
    text: str


def policies(home: Home, profile: ProfileSettings) -> list[Guide]:
    paths = [path for path in _paths(home.wiki, "policies/**/*.md") if path != REMIT_FILE]  # it addresses the night
    names = {path: path.removeprefix("policies/").removesuffix(".md") for path in paths}
    wanted = [path for path in paths if profile.policies is None or names[path] in profile.policies]
    return [
        _guide("policy", "shared", path, names[path], text) for path in wanted if (text := read_file(home.wiki, path))
    ]


def written_skills(home: Home, scopes: Sequence[Scope], profile: ProfileSettings) -> list[Guide]:
    """Of two with one name, that of the nearer scope."""
    found: dict[str, Guide] = {}
    for scope in scopes:
        folder = folder_of(home, scope)
        for path in _paths(folder, "skills/*/SKILL.md"):
            name = path.split("/")[1]
            if (
                name not in found
                and allows_skill(profile, name)
                and (text := read_file(folder, path))
                and not is_generated(text)
            ):
                found[name] = _guide("skill", scope.kind, path, name, text)
    return list(found.values())


def allows_skill(profile: ProfileSettings, name: str) -> bool:
    return profile.skills is None or name in profile.skills


def skill_path(name: str) -> str:
    return f"skills/{name}/SKILL.md"


def _paths(folder: Path, pattern: str) -> list[str]:
    return sorted(file.relative_to(folder).as_posix() for file in folder.glob(pattern))


def _guide(kind: Literal["policy", "skill"], scope: ScopeKind, path: str, name: str, text: str) -> Guide:
    about, body = _front_matter(clean_text(text))
    title = str(about.get("title") or next(iter(_HEADING.findall(body)), ""))
    listed = about.get("subjects") or []
    subjects = (
        re.sub(r"[-_/]", " ", name),
        title,
        *map(str, listed if isinstance(listed, list) else str(listed).split(",")),
    )
    description = str(about.get("description") or title or subjects[0])
    return Guide(kind, scope, path, name, description, tuple(filter(None, subjects)), about.get("always") is True, body)


def _front_matter(text: str) -> tuple[dict[str, Any], str]:
    """What cannot be parsed stays in the text, and the file is still found by its name and title."""
    if found := _FRONT_MATTER.match(text):
        try:
            about = yaml.safe_load(found[1])
        except (yaml.YAMLError, ValueError, RecursionError):
            return {}, text
        if isinstance(about, dict):
            return about, text[found.end() :]
    return {}, text
