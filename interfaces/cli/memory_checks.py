"""What `doctor` checks of agents' memory. The wiki's files are named; a user's or an agent's are only counted."""

from collections import Counter
from collections.abc import Iterator

from connectors.source import Finding
from interfaces.cli.memory_counts import count_memory
from nightwiki.config.memory import ProfileSettings
from nightwiki.home import CONFIG, Home
from nightwiki.ledger.entries import list_skills
from nightwiki.ledger.scopes import all_scopes
from nightwiki.memory.folders import LARGEST_FILE, MEMORY, folder_of, read_file, slug
from nightwiki.memory.guides import Guide, policies, written_skills
from nightwiki.model.counting import counted
from nightwiki.model.scope import TEAM, Scope

EVERYTHING = ProfileSettings(name="default")
UNLOADED = "no agent gets it", f"It must be a readable file of at most {LARGEST_FILE:,} bytes, and no symbolic link."
UNPARSED = "its front matter is not understood", "Write it as YAML, `key: value`, between two lines of ---."


def memory_findings(home: Home) -> Iterator[Finding]:
    with home.ledger.read() as connection:
        counts = count_memory(connection)
        scopes = list(dict.fromkeys([TEAM, *all_scopes(connection), *_with_folders(home)]))
        learned = {skill.name for skill in list_skills(connection, scopes)}
    yield Finding(True, ". ".join([f"agents' memory: {counts.held}", *counts.notes]))
    guides = {scope: written_skills(home, [scope], EVERYTHING) for scope in scopes}
    skills = learned | {guide.name for found in guides.values() for guide in found}
    guides[TEAM] += (team_policies := policies(home, EVERYTHING))
    for path, (fault, remedy) in _faults(home, TEAM, guides.pop(TEAM)):
        yield Finding(False, f"wiki/{path}: {fault}", remedy)
    private = Counter(fault for scope, found in guides.items() for _, fault in _faults(home, scope, found))
    for (fault, remedy), number in private.items():
        yield Finding(False, f"{counted(number, 'SKILL.md file')} under {MEMORY}/: {fault}", remedy)
    for profile in home.settings.profiles:
        yield from _unknown(profile, "skill", profile.skills, skills, "its folder in skills/")
        names = {policy.name for policy in team_policies}
        yield from _unknown(profile, "policy", profile.policies, names, "its file in policies/, without .md")


def _with_folders(home: Home) -> Iterator[Scope]:
    """A person may write a skill before anything is remembered."""
    for kind in ("user", "agent"):
        folders = (home.path / MEMORY).glob(f"{kind}s/*/")
        yield from (Scope(kind, folder.name) for folder in folders if slug(folder.name) == folder.name)


def _faults(home: Home, scope: Scope, guides: list[Guide]) -> Iterator[tuple[str, tuple[str, str]]]:
    folder = folder_of(home, scope)
    files = [*(folder.glob("policies/**/*.md") if scope == TEAM else ()), *folder.glob("skills/*/SKILL.md")]
    for path in sorted(file.relative_to(folder).as_posix() for file in files):
        if "/." not in path and read_file(folder, path) is None:
            yield path, UNLOADED
    # Front matter that was understood has been taken off the text.
    yield from ((guide.path, UNPARSED) for guide in guides if guide.text.startswith("---"))


def _unknown(
    profile: ProfileSettings, kind: str, names: tuple[str, ...] | None, known: set[str], named_by: str
) -> Iterator[Finding]:
    for name in names or ():
        if name not in known:
            remedy = f"Add it, or mend [[profiles]] in {CONFIG}. A {kind} is named by {named_by}."
            yield Finding(False, f"the profile {profile.name!r} names the {kind} {name!r}, which is not there", remedy)
