"""The names of archived digests."""

import re
from datetime import date

from wiki_repo.git.repository import Repository

_DIGEST = re.compile(r"digests/(\d{4}-\d\d-\d\d)(?:-(\d+))?\.md")


def digest_path(day: date, number: int) -> str:
    return f"digests/{day}.md" if number == 1 else f"digests/{day}-{number}.md"


def archived(repository: Repository, also: str = "") -> list[str]:
    """Those that are committed and on disk, newest first."""
    paths = repository.git.names("ls-tree", "-z", "--name-only", "HEAD", "digests/") if repository.head() else []
    found = [m for path in {*paths, also} if (m := _DIGEST.fullmatch(path)) and (repository.folder / path).is_file()]
    return [match[0] for match in sorted(found, key=lambda match: (match[1], int(match[2] or 1)), reverse=True)]
