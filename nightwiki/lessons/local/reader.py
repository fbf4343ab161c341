"""The local reader's two steps. Each result follows from its item alone."""

from collections.abc import Iterator, Sequence

from nightwiki.lessons.local.relating import relate_pair
from nightwiki.lessons.local.summarising import summarise_session
from nightwiki.lessons.reader import Relation, Wording
from nightwiki.model.session import Session, Summary
from nightwiki.reading.embedding import Embedder


class LocalSessionReader:
    def __init__(self, embedder: Embedder) -> None:
        self.embedder = embedder

    def summarise(self, sessions: Sequence[Session]) -> Iterator[Summary]:
        return (summarise_session(session, self.embedder) for session in sessions)

    def relate(self, pairs: Sequence[tuple[Wording, Wording]]) -> Iterator[Relation]:
        return (relate_pair(older, newer, self.embedder) for older, newer in pairs)
