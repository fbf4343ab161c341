"""Which entries are near a text, or one another, in meaning."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from nightwiki.home import Home
from nightwiki.model.entry import Entry
from nightwiki.reading.embedding import embedder
from nightwiki.reconciling.neighbours import ONE, SCALE, pack, unpack


def vectors_of(home: Home, entries: Sequence[Entry]) -> list[bytes]:
    """For each, that of its task and then that of its text."""
    texts = [text for entry in entries for text in (entry.task or entry.text, entry.text)]
    packed = pack(embedder(home.embeddings).embed(texts))
    return [task + text for task, text in zip(packed[::2], packed[1::2], strict=True)]


class Meanings:
    def __init__(self, vectors: Mapping[str, bytes]) -> None:
        self._names = list(vectors)
        self._rows = {name: row for row, name in enumerate(vectors)}
        self._tasks = unpack([both[: len(both) // 2] for both in vectors.values()])
        self._texts = unpack([both[len(both) // 2 :] for both in vectors.values()])

    def cosines(self, home: Home, text: str) -> dict[str, float]:
        """With each entry's task or its text, whichever is nearer."""
        if not self._names:
            return {}
        wanted = embedder(home.embeddings).embed([text])[0]
        near = np.maximum(*(np.einsum("ij,j->i", half, wanted) for half in (self._tasks, self._texts))) / SCALE
        return dict(zip(self._names, near.tolist(), strict=True))

    def to_task_of(self, name: str, least: float) -> dict[str, float]:
        """As `cosines`, with an entry's task for the text. Nearest first."""
        wanted = self._tasks[self._rows[name]]
        near = np.maximum(*(np.einsum("ij,j->i", half, wanted) for half in (self._tasks, self._texts))) / ONE
        rows = np.flatnonzero(near >= least)
        return {self._names[row]: float(near[row]) for row in rows[np.argsort(-near[rows], kind="stable")]}

    def around(self, name: str, least: float, *, by_text: float) -> Iterator[str]:
        """The other entries, nearest first. `by_text` is the weight of their texts against that of their tasks."""
        row = self._rows[name]
        tasks, texts = (np.einsum("ij,j->i", half, half[row]) / ONE for half in (self._tasks, self._texts))
        near = by_text * texts + (1 - by_text) * np.maximum(tasks, texts)
        rows = np.flatnonzero(near >= least)
        return (self._names[other] for other in rows[np.argsort(-near[rows], kind="stable")] if other != row)


def nearest(scores: Mapping[str, float], most: int, least: float) -> list[str]:
    return sorted((name for name in scores if scores[name] >= least), key=lambda name: (-scores[name], name))[:most]
