"""`index.md`, which has a fixed greatest size, and the full lists behind it."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from nightwiki.ledger.statements import batches
from nightwiki.model.claim import SubjectKind
from nightwiki.model.counting import counted
from wiki_repo.pages.outline import Outline, weight
from wiki_repo.pages.paths import CONFLICTS, DIGESTS, FOLDERS, INDEX, listing_path, part_paths, slug
from wiki_repo.pages.sheet import Sheet, Style

MOST_LISTED: dict[SubjectKind, int] = {"project": 25, "concept": 15, "person": 20}
MOST_DIGESTS = 5
PER_LISTING = 500


@dataclass(frozen=True, slots=True)
class Line:
    name: str
    path: str
    detail: str = ""


@dataclass(frozen=True, slots=True)
class Shelf:
    title: str
    listing: str
    shown: Sequence[Line]
    everything: Sequence[Line]

    @property
    def overflows(self) -> bool:
        return len(self.everything) > len(self.shown)


def index_pages(outlines: Collection[Outline], digests: Sequence[str], style: Style) -> dict[str, str]:
    """`digests` are paths, newest first."""
    archive = [Line(slug(path), path) for path in digests]
    shelves = [_shelf(kind, [each for each in outlines if each.subject.kind == kind]) for kind in FOLDERS]
    shelves.append(Shelf("Digests", DIGESTS, archive[:MOST_DIGESTS], archive))
    totals = Counter[str]()
    for each in outlines:
        totals.update(facts=each.facts, conflicts=each.conflicts)
    pages = {INDEX: Sheet(INDEX, style).render("index", shelves=shelves, totals=totals, conflicts=CONFLICTS)}
    for shelf in shelves:
        parts = list(batches(shelf.everything, PER_LISTING)) if shelf.overflows else []
        paths = part_paths(shelf.listing, len(parts))
        for path, part in zip(paths, parts, strict=False):
            pages[path] = Sheet(path, style).render("listing", title=shelf.title, lines=part, path=path, paths=paths)
    return pages


def _shelf(kind: SubjectKind, outlines: Sequence[Outline]) -> Shelf:
    by_name = sorted(outlines, key=lambda each: each.subject.page)
    live = [each for each in by_name if each.updated or each.named]
    # People are ranked by how much is theirs, since most have no facts of their own to date.
    ranked = sorted(live, key=lambda each: (-each.named, -weight(each.facts + each.work, each.updated)))
    chosen = {each.subject.page for each in ranked[: MOST_LISTED[kind]]}
    lines = [_line(each) for each in by_name]
    return Shelf(FOLDERS[kind].title(), listing_path(kind), [line for line in lines if line.path in chosen], lines)


def _line(outline: Outline) -> Line:
    counts = {"fact": outline.facts, "open item": outline.work, "conflict": outline.conflicts}
    detail = ", ".join(counted(number, noun) for noun, number in counts.items() if number)
    return Line(
        outline.subject.name, outline.subject.page, detail if outline.updated or outline.named else "history only"
    )
