"""Disjoint sets."""

from collections import defaultdict
from collections.abc import Iterable


class Partition:
    def __init__(self, items: Iterable[str] = ()) -> None:
        self._leader = {item: item for item in items}

    def find(self, item: str) -> str:
        leader = self._leader
        while leader.setdefault(item, item) != item:
            leader[item] = leader[leader[item]]
            item = leader[item]
        return item

    def join(self, a: str, b: str) -> str:
        """Gives the joined set's leader, which is its least item."""
        first, second = sorted((self.find(a), self.find(b)))
        self._leader[second] = first
        return first

    def sets(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = defaultdict(list)
        for item in sorted(self._leader):
            found[self.find(item)].append(item)
        return dict(found)
