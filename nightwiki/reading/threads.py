"""Cutting messages into passages: threads, and unthreaded conversations."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import groupby
from typing import Literal

from nightwiki.model.passage import Part
from nightwiki.model.record import Record
from nightwiki.model.tickets import is_closed
from nightwiki.reading.documents import opening
from nightwiki.reading.excerpt import Excerpt, Origin, Surroundings, place_of
from nightwiki.reading.sections import split_text

MOST_CHARACTERS = 8000
MOST_PARTS = 40
CARRIED_OVER = 4
LULL = timedelta(minutes=90)

Versions = Sequence[Record]
_Placed = tuple[Part, Origin]


@dataclass(frozen=True)
class _Talk:
    shape: Literal["thread", "conversation"]
    name: str
    surroundings: Surroundings
    host: Versions = ()
    """The page or ticket that the messages comment on."""

    def excerpts(self, messages: Sequence[Versions], lead: Sequence[_Placed] = ()) -> Iterator[Excerpt]:
        """`lead` is the start of the thread where that belongs to another unit."""
        current: list[_Placed] = []
        for versions in messages:
            *earlier, present = self._wordings(versions)
            for wording in earlier:
                # An edit is evidence of a change, so what a message used to say is read too.
                yield from self._in_pieces(wording, lead or (current[:1] if self.shape == "thread" else ()))
            current += present
        yield from self._in_pieces(current, lead)

    def _wordings(self, versions: Versions) -> list[list[_Placed]]:
        written = [version for version in versions if not version.deleted]
        runs = [list(run) for _, run in groupby(written, key=lambda version: version.body)]
        latest = written[-1]
        created = latest.created or latest.at
        starts: list[datetime] = [created, *(run[0].at for run in runs[1:])]
        host = self.host[-1] if self.host else None
        place = place_of(host) if host else latest.container or latest.source
        return [
            [
                (part, Origin(latest, since, until, closed=bool(host and is_closed(host)), place=place))
                for part in message_parts(run[-1], self.surroundings)
            ]
            for run, since, until in zip(runs, starts, [*starts[1:], None], strict=True)
        ]

    def _in_pieces(self, placed: Sequence[_Placed], lead: Sequence[_Placed]) -> Iterator[Excerpt]:
        start = 0
        while start < len(placed):
            end, size = start, 0
            while end < len(placed) and end - start < MOST_PARTS and size < MOST_CHARACTERS:
                size += len(placed[end][0].text)
                end += 1
            root = placed[:1] if self.shape == "thread" and start > CARRIED_OVER else ()
            before = [*lead, *root, *placed[max(0, start - CARRIED_OVER) : start]]
            background = [(replace(part, background=True, text=part.text[:1500]), origin) for part, origin in before]
            yield self._excerpt([*background, *placed[start:end]])
            start = end

    def _excerpt(self, placed: Sequence[_Placed]) -> Excerpt:
        parts, origins = [part for part, _ in placed], tuple(origin for _, origin in placed)
        context = {}
        if self.host:
            # As the commenters saw it, so that a later edit does not make the comments be read again.
            seen = [version for version in self.host if version.at <= parts[-1].at] or self.host[:1]
            context = {"title": (seen[-1].title or "")[:300], "about": opening(seen[-1])}
        return Excerpt(self.surroundings.passage(self.shape, origins[-1].latest, parts, **context), origins, self.name)


def cut_thread(key: str, root: Versions, replies: Sequence[Versions], surroundings: Surroundings) -> list[Excerpt]:
    """`root` is empty where the first message or the page is unknown or deleted."""
    replies = _in_order(replies)
    if root and root[-1].kind != "message":
        return list(_Talk("thread", key, surroundings, [v for v in root if not v.deleted]).excerpts(replies))
    talk = _Talk("thread", key, surroundings)
    if root and root[-1].parent_key:
        origin = Origin(root[-1], root[-1].created or root[-1].at, place=root[-1].container or "")
        return list(talk.excerpts(replies, [(part, origin) for part in message_parts(root[-1], surroundings)[:1]]))
    return list(talk.excerpts([root, *replies] if root else replies))


def cut_conversations(messages: Sequence[Versions], surroundings: Surroundings) -> list[Excerpt]:
    """A day's unthreaded messages of one channel, split wherever it went quiet."""
    bursts: list[list[Versions]] = []
    for versions in _in_order(messages):
        if not bursts or _created(versions) - _created(bursts[-1][-1]) > LULL:
            bursts.append([])
        bursts[-1].append(versions)
    return [
        excerpt for burst in bursts for excerpt in _Talk("conversation", burst[0][-1].key, surroundings).excerpts(burst)
    ]


def message_parts(message: Record, surroundings: Surroundings) -> list[Part]:
    at = message.created or message.at
    parts = [surroundings.part(message, message.title[:1000], at, "title")] if message.title else []
    parts += [surroundings.part(message, f"{k}: {v}"[:1000], at, "field") for k, v in message.fields.items()]
    return parts + [surroundings.part(message, text, at) for text, _ in split_text(message.text) if text.strip()]


def _created(versions: Versions) -> datetime:
    return versions[-1].created or versions[-1].at


def _in_order(messages: Sequence[Versions]) -> list[Versions]:
    return sorted(messages, key=lambda versions: (_created(versions), versions[-1].key))
