"""`conflicts.md`: every open conflict."""

from collections.abc import Iterable, Mapping

from nightwiki.ledger.statements import batches
from nightwiki.model.fact import Conflict, Subject
from wiki_repo.pages.paths import CONFLICTS, part_paths
from wiki_repo.pages.sheet import Sheet, Style

PER_PAGE = 60


def by_urgency(conflicts: Iterable[Conflict]) -> list[Conflict]:
    return sorted(conflicts, key=lambda c: (c.kind != "disputed", c.doubtful, -c.since.timestamp(), int(c.id[1:])))


def conflict_pages(conflicts: Iterable[Conflict], subjects: Mapping[str, Subject], style: Style) -> dict[str, str]:
    """`subjects` is by the name that the reader gave."""
    parts = list(batches(by_urgency(conflicts), PER_PAGE)) or [[]]
    paths = part_paths(CONFLICTS, len(parts))
    return {
        path: Sheet(path, style).render("conflicts", conflicts=part, subjects=subjects, path=path, paths=paths)
        for path, part in zip(paths, parts, strict=True)
    }
