"""A passage's segments, each with what the stance classifier makes of it."""

from collections.abc import Mapping
from dataclasses import dataclass

from nightwiki.model.passage import Part, Passage
from nightwiki.reading.embedding import Embedder
from nightwiki.reading.local.classifier import load_classifier, sentence_terms
from nightwiki.reading.local.segments import Segment, split_part
from nightwiki.reading.local.words import plain


@dataclass(frozen=True, slots=True)
class Sentence:
    segment: Segment
    part: Part
    where: str
    """One of chat, comment, ticket, minutes and page."""
    text: str
    """Plain."""
    stances: Mapping[str, float]
    """Empty for a cell, a field or a title, which have no stance of their own."""

    def chance(self, *stances: str) -> float:
        return sum(self.stances.get(stance, 0.0) for stance in stances)

    @property
    def asks(self) -> bool:
        return self.text.rstrip(")\"' !").endswith("?")


def read_sentences(passage: Passage, embedder: Embedder) -> list[Sentence]:
    segments = [
        (segment, plain(segment.text))
        for index, part in enumerate(passage.parts)
        if not part.bot
        for segment in split_part(index, part, passage.table_header)
    ]
    texts = [text for segment, text in segments if segment.form == "sentence" and text]
    vectors = dict(zip(texts, embedder.embed(texts), strict=True))
    classifier = load_classifier("stances")
    sentences = []
    for segment, text in segments:
        part = passage.parts[segment.part]
        where = _where(passage, part)
        spoken = segment.form == "sentence" and text
        stances = classifier.chances(vectors[text], sentence_terms(text, where)) if spoken else {}
        sentences.append(Sentence(segment, part, where, text, stances))
    return sentences


def _where(passage: Passage, part: Part) -> str:
    if part.kind == "message":
        return "comment" if passage.title or passage.source in ("github", "jira") else "chat"
    return "minutes" if passage.minutes else "ticket" if part.kind == "ticket" else "page"
