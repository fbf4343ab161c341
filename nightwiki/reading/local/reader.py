"""The local reader's four steps. Each result follows from its item alone."""

import math
from collections.abc import Iterator, Mapping, Sequence

from nightwiki.config.team import ProjectSettings
from nightwiki.model.claim import Claim, Reading
from nightwiki.model.passage import Passage
from nightwiki.model.topic import Neighbourhood, Verdict
from nightwiki.reading.embedding import Embedder
from nightwiki.reading.local import vetoes
from nightwiki.reading.local.extracting import read_passage
from nightwiki.reading.local.judging import judge_topic
from nightwiki.reading.local.matching import Matcher


class LocalReader:
    neighbours = 12
    closeness = 0.3

    def __init__(self, name: str, embedder: Embedder, projects: Sequence[ProjectSettings] = ()) -> None:
        self.name = name
        self.embedder = embedder
        self.projects = projects
        self.matcher = Matcher(embedder)

    def extract(self, passages: Sequence[Passage]) -> Iterator[Reading]:
        return (read_passage(passage, self.embedder, self.projects) for passage in passages)

    def group(self, neighbourhoods: Sequence[Neighbourhood]) -> Iterator[Mapping[str, float]]:
        for each in neighbourhoods:
            others = [other for other, _ in each.neighbours if not self.apart(each.claim, other)]
            self.matcher.prepare([each.claim, *others] if others else [])
            odds = {other.id: self.matcher.odds(each.claim, other) for other in others}
            yield {name: 1 / (1 + math.exp(-value / 4)) for name, value in odds.items() if value > 0}

    def apart(self, a: Claim, b: Claim) -> bool:
        return vetoes.apart(a, b)

    def judge(self, topics: Sequence[Sequence[Claim]]) -> Iterator[Verdict]:
        return (judge_topic(topic, self.matcher) for topic in topics)
