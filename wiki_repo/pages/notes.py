"""A subject's notes: every fact with its id, its history and all its claims."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from nightwiki.ledger.statements import batches
from nightwiki.model.fact import Fact, Subject
from nightwiki.reconciling.topics import Placed
from wiki_repo.pages.paths import notes_path, part_paths
from wiki_repo.pages.sheet import Sheet, Style

LINES_PER_PAGE = 300
CLAIMS_PER_ENTRY = 100


@dataclass(frozen=True, slots=True)
class Entry:
    fact: Fact
    claims: Sequence[Placed]
    continued: bool


def notes_pages(
    subject: Subject, facts: Sequence[Fact], claims: Mapping[str, Sequence[Placed]], style: Style
) -> dict[str, str]:
    """Oldest first, so that a new fact changes only the last part."""
    parts: list[list[Entry]] = []
    room = 0
    for entry in _entries(facts, claims):
        lines = 2 + len(entry.claims) + len(entry.fact.replaced)
        if lines > room:
            parts.append([])
            room = LINES_PER_PAGE
        parts[-1].append(entry)
        room -= lines
    paths = part_paths(notes_path(subject.page), len(parts))
    return {
        path: Sheet(path, style).render("notes", subject=subject, entries=part, path=path, paths=paths)
        for path, part in zip(paths, parts, strict=False)
    }


def _entries(facts: Sequence[Fact], claims: Mapping[str, Sequence[Placed]]) -> Iterator[Entry]:
    for fact in facts:
        own = claims.get(fact.id, ())
        # A lone claim would only repeat its fact.
        if len(own) == 1 and own[0][0].citation in fact.citations:
            own = ()
        for number, some in enumerate(list(batches(own, CLAIMS_PER_ENTRY)) or [[]]):
            yield Entry(fact, some, continued=number > 0)
