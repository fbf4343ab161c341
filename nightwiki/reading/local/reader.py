"""The local reader's four steps. Each result follows from its item alone."""

from collections.abc import Iterator, Mapping, Sequence

from nightwiki.config.team import ProjectSettings
from nightwiki.model.claim import Claim, Reading
from nightwiki.model.passage import Passage
from nightwiki.model.topic import Neighbourhood, Verdict
from nightwiki.reading.embedding import Embedder
from nightwiki.reading.local import vetoes
from nightwiki.reading.local.extracting import read_passage
from nightwiki.reading.local.grouping import link_claim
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
        return (link_claim(each, self.matcher) for each in neighbourhoods)

    def apart(self, a: Claim, b: Claim) -> bool:
        return vetoes.apart(a, b)

    def judge(self, topics: Sequence[Sequence[Claim]]) -> Iterator[Verdict]:
        return (judge_topic(topic, self.matcher) for topic in topics)
