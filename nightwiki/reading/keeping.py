"""The local reader, keeping its workings in the ledger. Its answers are the same without them.

A new claim enters the neighbourhoods of a dozen old ones. Each of those would otherwise be compared with all its old
neighbours again, and their wording embedded again: most of a night on a long history. Likewise one new
claim in a large topic would have all its answers compared again.
"""

import base64
import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import numpy as np

from nightwiki.config.team import ProjectSettings
from nightwiki.ledger.bodies import to_body
from nightwiki.ledger.database import Ledger
from nightwiki.ledger.statements import batches
from nightwiki.ledger.workings import Kind, load_workings, save_workings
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
            pairs = [(each.claim, other) for each in batch for other, _ in each.neighbours]
            with self._noting("odds", [each.claim for each in batch], [other for _, other in pairs]) as notes:
                fresh = {claim.id: claim for a, b in pairs if not notes.see(a, b) for claim in (a, b)}.values()
                # All at once, which keeps every core busy.
                self.embedder.embed(list({word for claim in fresh for word in word_texts(Frame.of(claim.says))}))
                self._recall_meanings(fresh)
                links = list(super().group(batch))
            yield from links

    def judge(self, topics: Sequence[Sequence[Claim]]) -> Iterator[Verdict]:
        for batch in batches(topics, AT_ONCE):
            claims = [claim for topic in batch for claim in topic]
            self._recall_meanings(claims)
            with self._noting("judging", claims, ()):
                verdicts = list(super().judge(batch))
            yield from verdicts

    @contextmanager
    def _noting(self, kind: Kind, claims: Sequence[Claim], others: Sequence[Claim]) -> Iterator["_Notes"]:
        """Meanwhile the matcher knows these claims' kept odds. Those that it uses are kept in their place."""
        stamps = {name: self._stamp(claim) for name, claim in {c.id: c for c in (*claims, *others)}.items()}
        with self._ledger.read() as connection:
            before = load_workings(connection, kind, [claim.id for claim in claims])
        kept = {key: odds for body in before.values() for key, odds in json.loads(body).items()}
        self.matcher.notes = notes = _Notes(stamps, kept)
        try:
            yield notes
        finally:
            self.matcher.notes = None
        after = [(claim, json.dumps(notes.used[claim.id])) for claim in claims if claim.id in notes.used]
        with self._ledger.write() as connection:
            save_workings(connection, kind, [(claim, body) for claim, body in after if body != before.get(claim.id)])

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


@dataclass
class _Notes:
    stamps: Mapping[str, str]
    """By claim id. Two of them are the key of a pair."""
    kept: Mapping[str, float | None]
    """None for neighbours that needed no odds."""
    used: dict[str, dict[str, float | None]] = field(default_factory=lambda: defaultdict(dict))
    """By the id of each pair's first claim."""

    def see(self, a: Claim, b: Claim) -> bool:
        """Note that two claims are neighbours. Gives whether they were before."""
        key = self.stamps[a.id] + self.stamps[b.id]
        self.used[a.id][key] = self.kept.get(key)
        return key in self.kept

    def odds(self, a: Claim, b: Claim, work_out: Callable[[Claim, Claim], float]) -> float:
        key = self.stamps[a.id] + self.stamps[b.id]
        odds = self.kept.get(key)
        self.used[a.id][key] = odds = work_out(a, b) if odds is None else odds
        return odds


class _NotingMatcher(Matcher):
    notes: _Notes | None = None

    def odds(self, a: Claim, b: Claim) -> float:
        return self.notes.odds(a, b, super().odds) if self.notes else super().odds(a, b)
