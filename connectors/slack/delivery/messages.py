"""A digest as Block Kit messages, each within Slack's limits."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from connectors.slack.delivery.markup import inert, size, to_mrkdwn
from connectors.slack.feedback.hints import how_to_object, how_to_settle
from nightwiki.digest.conflicts import MOST_SIDES, shown_side
from nightwiki.digest.layout import Row, agenda_rows, line_rows, top_rows, with_id
from nightwiki.digest.lines import HEADINGS, Digest, Line, Span, plain_text
from nightwiki.digest.wording import spans
from nightwiki.ledger.deliveries import ShownSide

MOST_BLOCKS = 48
MOST_BYTES = 8000
"""Slack's cap on a whole message is not documented, and has been met at 11,341 characters."""
BLOCK_BYTES = 130
"""What a block takes beyond its text."""

Block = dict[str, Any]


@dataclass(slots=True)
class Message:
    fallback: str
    """For notifications. It holds no source text."""
    blocks: list[Block] = field(default_factory=list)
    ids: list[str] = field(default_factory=list)
    sides: tuple[ShownSide, ...] = ()
    size: int = 0


def threads_of(digest: Digest, users: Mapping[str, str], *, hints: bool = False) -> Iterator[list[Message]]:
    """Each list is a message for the channel, then its replies. With `hints`, they say how to rule."""
    if digest.has_news or not digest.agenda:
        conflicts = [line for line in (*digest.top, *digest.thread) if line.conflict]
        rest = [*line_rows(line for line in digest.thread if not line.conflict)]
        rest += [Row("remark", spans(f"{digest.left_out}."))] if digest.left_out and digest.thread else []
        example = next((name for line in digest.top for name in line.ids), None)
        hint = [Row("remark", how_to_object(example))] if hints and example else []
        yield [
            *_packed(digest.headline, [*top_rows(digest), *_pointer(digest), *hint], users),
            *(message for line in conflicts for message in _conflict_messages(line, hints)),
            *_packed("More from the digest", rest, users),
        ]
    if digest.agenda:
        yield list(_packed("Agenda for the week", agenda_rows(digest.agenda), users))


def _pointer(digest: Digest) -> Iterator[Row]:
    more = [f"{len(digest.thread)} more"] if digest.thread else []
    quotes = ["the quotes behind each conflict"] if any(line.conflict for line in digest.top) else []
    if more or quotes:
        yield Row("remark", spans(f"In the thread: {' and '.join(quotes + more)}."))
    if digest.left_out and not digest.thread:
        yield Row("remark", spans(f"{digest.left_out}."))


def _conflict_messages(line: Line, hints: bool) -> Iterator[Message]:
    """One, unless its sides are very long. Each part knows all the sides, since their numbers run on."""
    assert line.conflict
    question, *sides = line.details
    kind = HEADINGS[line.section]
    rows = [Row("item", with_id(line, spans(f"{kind}. ", question))), *(Row("item", side) for side in sides)]
    rows += [Row("remark", how_to_settle(line.conflict.id, len(sides)))] if hints else []
    for message in _packed(f"{line.id}: {kind}", rows, {}):
        message.ids = [line.conflict.id]
        message.sides = tuple(map(shown_side, line.conflict.sides[:MOST_SIDES]))
        yield message


def _packed(fallback: str, rows: Iterable[Row], users: Mapping[str, str]) -> Iterator[Message]:
    message = Message(inert(fallback))
    for together in _headed(rows):
        blocks = [_block(row, users) for row in together]
        needed = sum(BLOCK_BYTES + text_size for _, text_size in blocks)
        if message.blocks and (len(message.blocks) + len(blocks) > MOST_BLOCKS or message.size + needed > MOST_BYTES):
            yield message
            message = Message(inert(f"{fallback} (continued)"))
        message.blocks += [block for block, _ in blocks]
        message.ids += [name for row in together for name in row.ids]
        message.size += needed
    if message.blocks:
        yield message


def _headed(rows: Iterable[Row]) -> Iterator[list[Row]]:
    """A heading stays with the row below it."""
    together: list[Row] = []
    for row in rows:
        together.append(row)
        if row.kind not in {"title", "heading"}:
            yield together
            together = []
    if together:
        yield together


def _block(row: Row, users: Mapping[str, str]) -> tuple[Block, int]:
    if row.kind == "title":
        title = plain_text(row.text)
        return {"type": "header", "text": {"type": "plain_text", "text": title}}, size(title)
    written = to_mrkdwn((Span(plain_text(row.text), strong=True),) if row.kind == "heading" else row.text, users)
    text = {"type": "mrkdwn", "text": written, "verbatim": True}
    block = {"type": "context", "elements": [text]} if row.kind == "remark" else {"type": "section", "text": text}
    return block, size(written)
