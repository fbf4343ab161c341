"""Cutting a page or ticket, with its earlier versions, into passages."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time

from nightwiki.model.record import Record
from nightwiki.model.tickets import asserting_fields, is_closed
from nightwiki.reading.excerpt import Excerpt, Origin, Surroundings, place_of
from nightwiki.reading.minutes import date_sections, is_minutes
from nightwiki.reading.sections import MOST_CHARACTERS, Section, split_sections

MOST_VERSIONS = 60
ABOUT = 500


@dataclass(frozen=True, slots=True)
class _Piece:
    """What stays the same for as long as a passage stands unedited."""

    title: str
    section: Section
    fields: tuple[str, ...] = ()
    head: bool = False
    day: date | None = None


@dataclass(slots=True)
class _Run:
    piece: _Piece
    first: Record
    until: datetime | None = None


def cut_document(versions: Sequence[Record], surroundings: Surroundings) -> list[Excerpt]:
    """One excerpt for each unbroken run of a section, in the order in which they began."""
    written = [version for version in versions if not version.deleted]
    runs: list[_Run] = []
    standing: dict[tuple[_Piece, int], _Run] = {}
    for version in written:
        seen: Counter[_Piece] = Counter()
        present = {}
        for piece in _pieces(version, surroundings):
            seen[piece] += 1
            if (run := standing.pop((piece, seen[piece]), None)) is None:
                runs.append(run := _Run(piece, version))
            present[piece, seen[piece]] = run
        for run in standing.values():
            run.until = version.at
        standing = present
    latest = written[-1]
    minutes = latest.kind == "page" and is_minutes(latest, surroundings.clock(latest.at))
    return [_excerpt(run, written[0], latest, surroundings, minutes=minutes) for run in _recent(runs)]


def _recent(runs: Sequence[_Run]) -> list[_Run]:
    """The cap is for each heading, so that a busy section does not cost the others their dates."""
    ends: dict[tuple[str, ...], set[datetime]] = defaultdict(set)
    for run in runs:
        if run.until:
            ends[run.piece.section.headings].add(run.until)
    oldest = {headings: sorted(times)[1 - MOST_VERSIONS :][0] for headings, times in ends.items()}
    return [run for run in runs if run.until is None or run.until >= oldest[run.piece.section.headings]]


def opening(record: Record) -> str:
    """Enough of a page or ticket to say what it is about."""
    fields = [f"{name}: {value[:100]}" for name, value in asserting_fields(record).items()]
    return "\n".join([*fields[:8], record.text[:ABOUT]]).strip()


def _pieces(version: Record, surroundings: Surroundings) -> Iterator[_Piece]:
    title = version.title or ""
    fields = tuple(f"{name}: {value}"[:MOST_CHARACTERS] for name, value in asserting_fields(version).items())
    short_ticket = version.kind == "ticket" and len(version.text) <= MOST_CHARACTERS
    if fields or version.kind == "ticket":
        yield _Piece(title, Section((), version.text if short_ticket else ""), fields, head=True)
    if short_ticket:
        return
    clock = surroundings.clock(version.at)
    minutes = version.kind == "page" and is_minutes(version, clock)
    for section, day in date_sections(version, split_sections(version.text), clock, minutes=minutes):
        if section.text.strip():
            yield _Piece(title, section, day=day)


def _excerpt(run: _Run, first: Record, latest: Record, surroundings: Surroundings, *, minutes: bool) -> Excerpt:
    piece, version = run.piece, run.first
    written = version.at
    if version is first and version.kind == "ticket":
        written = version.created or written  # a description is written when its ticket is opened
    if piece.day and piece.day < surroundings.clock(written).now.date():
        written = datetime.combine(piece.day, time(12), surroundings.settings.zone)
    parts = [surroundings.part(version, line, version.at, "field") for line in piece.fields]
    if piece.head and piece.title:
        parts.insert(0, surroundings.part(version, piece.title[:MOST_CHARACTERS], written, "title"))
    if piece.section.text.strip():
        parts.append(surroundings.part(version, piece.section.text, written))
    passage = surroundings.passage(
        "ticket" if piece.head and version.kind == "ticket" else "section",
        version,
        parts,
        title=piece.title[:300],
        headings=piece.section.headings,
        minutes=piece.day or (surroundings.clock(written).now.date() if minutes else None),
        about="" if piece.head or minutes else opening(version),
        table_header=piece.section.table_header,
    )
    closed = is_closed(latest)
    living = not (closed or minutes or piece.day)
    origins = tuple(Origin(latest, part.at, run.until, living, closed, place_of(latest)) for part in parts)
    return Excerpt(passage, origins, latest.key)
