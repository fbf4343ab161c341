"""Commit messages. They hold ids and paths but no source text, which could mention people or outlive `forget`."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date

from nightwiki.model.change import Change
from nightwiki.model.counting import counted
from nightwiki.model.fact import Subject
from wiki_repo.pages.paths import slug

NIGHT_TRAILER = "Night"
MOST_PAGES = 40
MOST_IDS = 8


def describe(changes: Iterable[Change], subjects: Mapping[str, Subject], files: Sequence[str]) -> str:
    totals = Counter[tuple[str, str]]()
    by_page: dict[str, list[str]] = defaultdict(list)
    for change in changes:
        noun = "conflict" if change.conflict else "work item" if change.fact.work else "fact"
        totals[noun, change.kind] += 1
        if subject := subjects.get(change.fact.subject):
            by_page[subject.page].append(f"{(change.conflict or change.fact).id} {change.kind}")
    if not totals:
        return "\n".join([f"Refresh {counted(len(files), 'page')}", "", *_some(files, MOST_PAGES)])
    order = sorted(totals, key=lambda pair: (pair[0] == "work item", pair))
    summary = [f"{counted(totals[noun, kind], noun)} {kind}" for noun, kind in order]
    where = slug(next(iter(by_page))) if len(by_page) == 1 else counted(len(by_page), "subject")
    pages = [f"{page}: {', '.join(_some(ids, MOST_IDS))}" for page, ids in sorted(by_page.items())]
    rest = [f"Also {', '.join(summary[2:])}.", ""] if summary[2:] else []
    return "\n".join([f"Update {where}: {', '.join(summary[:2])}", "", *rest, *_some(pages, MOST_PAGES)])


def signed(message: str, sequence: int, night: date | None = None) -> str:
    """Only a commit of rendered pages names its night."""
    trailers = [f"{NIGHT_TRAILER}: {night}"] if night else []
    return "\n".join([message.rstrip(), "", *trailers, f"Ledger-Sequence: {sequence}", ""])


def _some(items: Sequence[str], most: int) -> list[str]:
    return [*items[:most], *([f"and {len(items) - most:,} more"] if len(items) > most else [])]
