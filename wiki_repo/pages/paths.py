"""Where things are in the wiki."""

from pathlib import PurePosixPath

from nightwiki.model.claim import SubjectKind

INDEX = "index.md"
CONFLICTS = "conflicts.md"
DIGESTS = "digests/index.md"
FOLDERS: dict[SubjectKind, str] = {"project": "projects", "concept": "concepts", "person": "people"}


def notes_path(page: str) -> str:
    return f"notes/{page.removeprefix('knowledge/')}"


def listing_path(kind: SubjectKind) -> str:
    return f"knowledge/{FOLDERS[kind]}/index.md"


def part_paths(path: str, count: int) -> list[str]:
    """A long page goes on in a folder of its own name, where no subject's page can be."""
    return [path, *(f"{path.removesuffix('.md')}/{number}.md" for number in range(2, count + 1))]


def slug(path: str) -> str:
    return PurePosixPath(path).stem
