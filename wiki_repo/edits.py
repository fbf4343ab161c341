"""People's edits to generated pages. Their own files are never touched, nor committed for them."""

from collections.abc import Iterable

from wiki_repo.git.repository import Repository
from wiki_repo.pages.parts import Parts, split

BY_HAND = "A person, by hand"


def parts_of(repository: Repository, path: str) -> Parts:
    return split(repository.read(path) or "")


def unsaved_edits(repository: Repository, about_to_write: Iterable[str] = ()) -> list[str]:
    """Pages with uncommitted writing by a person, and their own files that stand where a page is to go."""
    wanted = set(about_to_write)
    found = {path: parts_of(repository, path) for path in repository.uncommitted() if path.endswith(".md")}
    return [
        path
        for path, parts in found.items()
        if ((parts.edited or parts.own) if parts.generated else (parts.own and path in wanted))
    ]


def put_page(repository: Repository, path: str, generated: str) -> None:
    """The team's part stays. If the file was a person's own, all of it becomes that part."""
    repository.write(path, Parts(generated, parts_of(repository, path).own).text)


def retire_page(repository: Repository, path: str) -> None:
    """A page that holds the team's notes becomes their own file."""
    if own := parts_of(repository, path).own:
        repository.write(path, Parts("", own).text)
    else:
        repository.remove(path)
