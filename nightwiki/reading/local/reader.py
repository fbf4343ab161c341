"""The local reader's four steps."""

from collections.abc import Iterator, Mapping, Sequence

from nightwiki.config.team import ProjectSettings
from nightwiki.model.claim import Assertion, Claim, Draft, Quote, Reading
from nightwiki.model.passage import Passage
from nightwiki.model.topic import Neighbourhood, Placement, Verdict
from nightwiki.reading.embedding import Embedder
from nightwiki.reading.local.classifier import load_classifier, sentence_terms
from nightwiki.reading.local.segments import split_part
from nightwiki.reading.local.words import plain
from nightwiki.values import Clock, comparable, find_values, same_value


class LocalReader:
    neighbours = 12
    closeness = 0.5

    def __init__(self, name: str, embedder: Embedder, projects: Sequence[ProjectSettings] = ()) -> None:
        self.name = name
        self.embedder = embedder
        self.projects = projects

    def extract(self, passages: Sequence[Passage]) -> Iterator[Reading]:
        return (Reading(tuple(self._drafts(passage))) for passage in passages)

    def group(self, neighbourhoods: Sequence[Neighbourhood]) -> Iterator[Mapping[str, float]]:
        for each in neighbourhoods:
            yield {other.id: cosine for other, cosine in each.neighbours if cosine >= 0.7}

    def apart(self, a: Claim, b: Claim) -> bool:
        together = a.citation.record == b.citation.record and a.until == b.until
        return together or not comparable(a.says.value, b.says.value)

    def judge(self, topics: Sequence[Sequence[Claim]]) -> Iterator[Verdict]:
        for topic in topics:
            placements = {}
            for claim in topic:
                first = next(other for other in topic if same_value(other.says.value, claim.says.value))
                placements[claim.id] = Placement(first.id, "changes" if claim.says.stance == "changes" else "states")
            yield Verdict("The statements are worded alike.", placements)

    def _drafts(self, passage: Passage) -> Iterator[Draft]:
        subject = passage.project or passage.title or passage.container.lstrip("#")
        for index, part in enumerate(passage.parts):
            for segment in () if part.bot else split_part(index, part, passage.table_header):
                found = find_values(segment.text[segment.body :], Clock(part.at, passage.date_order))
                if not found or len(segment.text) > 400:
                    continue
                text = plain(segment.text)
                terms = sentence_terms(text, "chat" if part.kind == "message" else part.kind)
                chances = load_classifier("stances").chances(self.embedder.embed([text])[0], terms)
                if segment.form == "sentence" and chances["fact"] + chances["decision"] + chances["change"] < 0.5:
                    continue
                last = found[-1]
                rest = plain(segment.text[: segment.body + last.start] + segment.text[segment.body + last.end :])
                stance = "changes" if chances["change"] > 0.5 else "states"
                says = Assertion(subject, rest, text, last.value, f"{subject}: {rest}", last.value.type, stance=stance)
                yield Draft(Quote(index, segment.text), says)
