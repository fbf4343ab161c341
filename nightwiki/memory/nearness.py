"""Which entries are near a text in meaning."""

from collections.abc import Mapping, Sequence

from nightwiki.home import Home
from nightwiki.model.entry import Entry
from nightwiki.reading.embedding import embedder
from nightwiki.reconciling.neighbours import SCALE, pack, unpack


def vectors_of(home: Home, entries: Sequence[Entry]) -> list[bytes]:
    """For each, that of its task and then that of its text."""
    texts = [text for entry in entries for text in (entry.task or entry.text, entry.text)]
    packed = pack(embedder(home.embeddings).embed(texts))
    return [task + text for task, text in zip(packed[::2], packed[1::2], strict=True)]


def cosines(home: Home, text: str, vectors: Mapping[str, bytes]) -> dict[str, tuple[float, float]]:
    """Of the text with each entry's task, and with its text."""
    if not vectors:
        return {}
    halves = [half for both in vectors.values() for half in (both[: len(both) // 2], both[len(both) // 2 :])]
    near = (unpack(halves) * embedder(home.embeddings).embed([text])[0]).sum(axis=1) / SCALE
    return {name: (task, own) for name, (task, own) in zip(vectors, near.reshape(-1, 2).tolist(), strict=True)}


def nearest(scores: Mapping[str, float], most: int, least: float) -> list[str]:
    return sorted((name for name in scores if scores[name] >= least), key=lambda name: (-scores[name], name))[:most]
