"""What a team would try first: search the raw transcripts, and put the best sessions in the prompt."""

import math
from collections import Counter

from nightwiki.memory.items import count_tokens
from nightwiki.memory.stories import transcript
from nightwiki.reading.embedding import embedder
from nightwiki.reading.local.words import content_words, stem
from nightwiki.transcripts import turns_of


class Transcripts:
    """BM25 and embeddings, fused by rank. A session counts for its best turn, and is given whole."""

    def __init__(self, sessions):
        self.turns = [turns_of(messages) for _, messages in sessions]
        self.texts = [
            "\n".join([f"{at:%F}", *transcript(turns)]) for (at, _), turns in zip(sessions, self.turns, strict=True)
        ]
        self.words = [Counter(map(stem, content_words(text))) for text in self.texts]
        self.vectors = [embedder().embed([turn.text for turn in turns if turn.text]) for turns in self.turns]

    def context(self, request, most, budget):
        wanted = embedder().embed([request])[0]
        rankings = ([float((each @ wanted).max()) for each in self.vectors], self._bm25(request))
        fused = Counter()
        for scores in rankings:
            for rank, number in enumerate(sorted(range(len(scores)), key=lambda number: -scores[number])):
                fused[number] += 1 / (60 + rank)
        chosen = []
        for number, _ in fused.most_common(most):
            if count_tokens("\n".join([*chosen, self.texts[number]])) <= budget:
                chosen.append(self.texts[number])
        return "\n".join(chosen)

    def _bm25(self, request):
        usual = sum(words.total() for words in self.words) / len(self.words)
        scores = [0.0] * len(self.words)
        for term in set(map(stem, content_words(request))):
            holders = sum(term in words for words in self.words)
            rarity = math.log(1 + (len(self.words) - holders + 0.5) / (holders + 0.5))
            for number, words in enumerate(self.words):
                scores[number] += (
                    rarity * words[term] * 2.2 / (words[term] + 1.2 * (0.25 + 0.75 * words.total() / usual))
                )
        return scores
