"""The local reader, keeping its workings in the ledger. Its answers are the same without them.

A new claim enters the neighbourhoods of a dozen old ones. Each of those would otherwise be compared with all its old
neighbours again, and their wording embedded again: most of a night on a long history.
"""

import base64
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from nightwiki.config.team import ProjectSettings
from nightwiki.ledger.bodies import to_body
from nightwiki.ledger.database import Ledger
from nightwiki.ledger.statements import batches
from nightwiki.ledger.workings import load_workings, save_workings
from nightwiki.model.claim import Claim
from nightwiki.model.fingerprint import fingerprint
from nightwiki.model.topic import Neighbourhood, Verdict
from nightwiki.reading.embedding import Embedder
from nightwiki.reading.local.frames import Frame
from nightwiki.reading.local.matching import Matcher
from nightwiki.reading.local.profiles import meaning_texts, word_texts
from nightwiki.reading.local.reader import LocalReader

AT_ONCE = 500
"""Few enough neighbourhoods or topics that the embedder remembers all their claims."""


class KeepingReader(LocalReader):
    matcher: "_NotingMatcher"

    def __init__(self, name: str, embedder: Embedder, projects: Sequence[ProjectSettings], ledger: Ledger) -> None:
        super().__init__(name, embedder, projects)
        self.matcher = _NotingMatcher(embedder)
        self._ledger = ledger

    def group(self, neighbourhoods: Sequence[Neighbourhood]) -> Iterator[Mapping[str, float]]:
        for batch in batches(neighbourhoods, AT_ONCE):
            yield from self._group(batch)

    def judge(self, topics: Sequence[Sequence[Claim]]) -> Iterator[Verdict]:
        for batch in batches(topics, AT_ONCE):
            self._recall_meanings(claim for topic in batch for claim in topic)
            yield from super().judge(batch)

    def _group(self, batch: Sequence[Neighbourhood]) -> list[Mapping[str, float]]:
        pairs = [(each.claim, other) for each in batch for other, _ in each.neighbours]
        stamps = {name: self._stamp(claim) for name, claim in {c.id: c for pair in pairs for c in pair}.items()}
        keys = {(a.id, b.id): stamps[a.id] + stamps[b.id] for a, b in pairs}
        with self._ledger.read() as connection:
            before = load_workings(connection, "odds", [each.claim.id for each in batch])
        # None for a pair that was looked at and needed no odds.
        kept: dict[str, float | None] = {
            key: odds for body in before.values() for key, odds in json.loads(body).items()
        }
        fresh = {claim.id: claim for a, b in pairs if keys[a.id, b.id] not in kept for claim in (a, b)}.values()
        # All at once, which keeps every core busy.
        self.embedder.embed(list({word for claim in fresh for word in word_texts(Frame.of(claim.says))}))
        self._recall_meanings(fresh)
        with self.matcher.noting({pair: kept.get(key) for pair, key in keys.items()}) as noted:
            links = list(super().group(batch))
        after = [
            (each.claim, json.dumps({keys[pair]: noted[pair] for pair in ((each.claim.id, c.id) for c, _ in near)}))
            for each in batch
            if (near := each.neighbours)
        ]
        with self._ledger.write() as connection:
            save_workings(connection, "odds", [(claim, body) for claim, body in after if body != before.get(claim.id)])
        return links

    def _stamp(self, claim: Claim) -> str:
        # Every edit of a page moves these two for all its claims, and grouping does not look at them.
        return fingerprint(self.name, to_body(replace(claim, editor=None, edited=None) if claim.edited else claim))[:16]

    def _recall_meanings(self, claims: Iterable[Claim]) -> None:
        """Leave the embedder knowing these claims' sentences. Those that the ledger lacks are embedded and stored."""
        named = {claim.id: claim for claim in claims}
        with self._ledger.read() as connection:
            stored = load_workings(connection, "meanings", named)
        lacking = []
        for name, claim in named.items():
            texts = meaning_texts(Frame.of(claim.says))
            stamp, _, packed = stored.get(name, "").partition(" ")
            if stamp == fingerprint(texts):
                self.embedder.remember(texts, np.frombuffer(base64.b64decode(packed), "<f4").reshape(len(texts), -1))
            else:
                lacking.append((claim, texts))
        if lacking:
            vectors = self.embedder.embed([text for _, texts in lacking for text in texts]).astype("<f4")
            bodies = [
                (claim, f"{fingerprint(texts)} {base64.b64encode(own.tobytes()).decode()}")
                for (claim, texts), own in zip(lacking, np.split(vectors, len(lacking)), strict=True)
            ]
            with self._ledger.write() as connection:
                save_workings(connection, "meanings", bodies)


class _NotingMatcher(Matcher):
    def __init__(self, embedder: Embedder) -> None:
        super().__init__(embedder)
        self._noted: dict[tuple[str, str], float | None] = {}

    @contextmanager
    def noting(self, pairs: dict[tuple[str, str], float | None]) -> Iterator[Mapping[tuple[str, str], float | None]]:
        """Meanwhile these pairs of ids have these odds, and those without any get theirs when they are asked for."""
        self._noted = pairs
        try:
            yield pairs
        finally:
            self._noted = {}

    def odds(self, a: Claim, b: Claim) -> float:
        odds = self._noted.get((a.id, b.id))
        if odds is None:
            odds = super().odds(a, b)
            if (a.id, b.id) in self._noted:
                self._noted[a.id, b.id] = odds
        return odds
