"""A passage's segments, each with what the stance classifier makes of it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from nightwiki.model.passage import Part, Passage
from nightwiki.reading.embedding import Embedder
from nightwiki.reading.local.classifier import load_classifier, sentence_terms
from nightwiki.reading.local.segments import Segment, split_part
from nightwiki.reading.local.words import plain


@dataclass(frozen=True)
class Sentence:
    segment: Segment
    part: Part
    where: str
    """One of chat, comment, ticket, minutes and page."""
    text: str
    """Plain."""
    embedder: Embedder

    @cached_property
    def stances(self) -> Mapping[str, float]:
        """Worked out only when asked for, since most sentences hold nothing that could be kept."""
        if self.segment.form != "sentence":
            return {}
        vector = self.embedder.embed([self.text])[0]
        return load_classifier("stances").chances(vector, sentence_terms(self.text, self.where))

    @cached_property
    def worth(self) -> float:
        """How likely it is to be worth keeping, and no advice, slogan, story, heading or agenda item."""
        vector = self.embedder.embed([self.text])[0]
        return load_classifier("worth").chances(vector, sentence_terms(self.text, self.where))["keep"]

    def chance(self, *stances: str) -> float:
        return sum(self.stances.get(stance, 0.0) for stance in stances)

    @property
    def asks(self) -> bool:
        return self.text.rstrip(")\"' !").endswith("?")


def read_sentences(passage: Passage, embedder: Embedder) -> list[Sentence]:
    return [
        Sentence(segment, part, _where(passage, part), text, embedder)
        for index, part in enumerate(passage.parts)
        if not part.bot
        for segment in split_part(index, part, passage.table_header)
        if (text := plain(segment.text))
    ]


def _where(passage: Passage, part: Part) -> str:
    if part.kind == "message":
        return "comment" if passage.title or passage.source in ("github", "jira") else "chat"
    return "minutes" if passage.minutes else "ticket" if part.kind == "ticket" else "page"
