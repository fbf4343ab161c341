"""A quote where it stands: in its part of a page, or among the messages around it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa

from nightwiki.ledger.schema import records, versions
from nightwiki.ledger.versions import load_latest
from nightwiki.model.record import SHARED, Record
from nightwiki.reading.quoting import locate

EARLIER_VERSIONS = 5
NEARBY = timedelta(hours=6)
"""Messages further apart in a channel are not one conversation."""
_HEADING = re.compile(r"#{1,6} ")


@dataclass(frozen=True, slots=True)
class Excerpt:
    record: Record
    text: str
    """Markdown, cut at lines where it can be."""
    quoted: tuple[int, int] | None = None
    cited: bool = False
    """Whether this is the record that was asked about, and not one around it."""


@dataclass(frozen=True, slots=True)
class Context:
    excerpts: tuple[Excerpt, ...]
    """In the order in which they were written."""
    edited_out: bool
    """Whether the quote is only in an earlier version, which is the one shown."""

    @property
    def record(self) -> Record:
        return next(excerpt.record for excerpt in self.excerpts if excerpt.cited)


def in_context(
    connection: sa.Connection, key: str, quote: str, at: datetime | None = None, *, messages: int = 2, reach: int = 300
) -> Context | None:
    """With so many messages, and characters, on each side. None unless the record is live and shared."""
    row = connection.execute(records.select().where(records.c.key == key, *_VISIBLE)).first()
    if row is None:
        return None
    latest = load_latest(connection, [key])[key]
    tried = (_excerpt(version, quote, reach) for version in _versions(connection, latest, row.version, at))
    own = next((each for each in tried if each.quoted), None) if quote else None
    own = own or _excerpt(latest, "", reach)
    before, after = _around(connection, row, messages) if row.kind == "message" else ([], [])
    others = load_latest(connection, [*before, *after])
    earlier, later = ([_opening(others[key], reach) for key in keys] for keys in (before, after))
    return Context((*earlier, own, *later), edited_out=own.record is not latest)


_VISIBLE = (records.c.state == "live", records.c.scope == SHARED)


def _versions(connection: sa.Connection, latest: Record, number: int, at: datetime | None) -> Iterator[Record]:
    """One at a time, since a page can be large. The one written at `at` is the likeliest after the latest."""
    yield latest
    query = sa.select(versions.c.number).where(versions.c.record == latest.key, versions.c.number != number)
    likeliest = [(versions.c.at == at).desc()] if at else []
    for earlier in connection.scalars(query.order_by(*likeliest, versions.c.at.desc()).limit(EARLIER_VERSIONS)).all():
        content = sa.select(versions.c.content).filter_by(record=latest.key, number=earlier)
        yield Record.model_validate_json(connection.scalars(content).one()).model_copy(
            update={"created": latest.created}
        )


def _around(connection: sa.Connection, row: Any, most: int) -> tuple[list[str], list[str]]:
    columns = records.c
    place = sa.tuple_(columns.created, columns.key)
    own = sa.tuple_(sa.literal(row.created, columns.created.type), sa.literal(row.key))

    def nearest(*which: sa.ColumnElement[bool], back: bool = False) -> list[str]:
        order = (columns.created.desc(), columns.key.desc()) if back else (columns.created, columns.key)
        query = sa.select(columns.key).where(*_VISIBLE, *which).order_by(*order).limit(most)
        return list(connection.scalars(query))[:: -1 if back else 1]

    if row.parent:
        thread = columns.parent == row.parent
        return nearest(columns.key == row.parent) + nearest(thread, place < own, back=True), nearest(
            thread, place > own
        )
    if (replies := nearest(columns.parent == row.key)) or not row.container:
        return [], replies
    channel = (
        (columns.source == row.source) & (columns.site == row.site) & (columns.container == row.container),
        columns.created.between(row.created - NEARBY, row.created + NEARBY),
        # Not `IS NULL`, for which SQLite would take the index of parents.
        (sa.func.coalesce(columns.parent, "") == "") & (columns.kind == "message"),
    )
    return nearest(*channel, place < own, back=True), nearest(*channel, place > own)


def _opening(record: Record, reach: int) -> Excerpt:
    text = record.text if record.kind == "message" else record.title or record.text
    return Excerpt(record, text if len(text) <= reach else f"{text[:reach]}…")


def _excerpt(record: Record, quote: str, reach: int) -> Excerpt:
    heading = "\n".join(filter(None, [record.title, *(f"{name}: {value}" for name, value in record.fields.items())]))
    for text in (record.text, heading):
        if span := locate(quote, text):
            return Excerpt(record, *_cut(text, *span, reach), cited=True)
    whole = f"{heading}\n\n{record.text}" if record.fields or not record.text else record.text
    return Excerpt(record, _cut(whole, 0, 0, 2 * reach)[0], cited=True)


def _cut(text: str, start: int, end: int, reach: int) -> tuple[str, tuple[int, int]]:
    """Whole lines where they are short enough, after the heading and the table's header that they stand under."""
    first, last = max(0, start - reach), end + reach
    lead = tail = ""
    if first:
        line = text.find("\n", first, start)
        lead, first = (_lead(text[:line], text[line + 1 :]), line + 1) if line >= 0 else ("…", first)
    if last < len(text):
        line = text.rfind("\n", end, last)
        tail, last = ("", line) if line >= 0 else ("…", last)
    shift = len(lead) - first
    return lead + text[first:last] + tail, (start + shift, end + shift)


def _lead(above: str, rest: str) -> str:
    lines = above[-20_000:].split("\n")
    rows = 0
    while rest.startswith("|") and rows < len(lines) and lines[-1 - rows].startswith("|"):
        rows += 1
    header = lines[len(lines) - rows :][:2]
    heading = [] if _HEADING.match(rest.lstrip()) else [line for line in lines if _HEADING.match(line)][-1:]
    return "".join(f"{line[:500]}\n" for line in [*heading, *header])
