"""Ids for downloaded files, which have none of their own.

A file's id is its path below the folder that holds all of its import. A file that the ledger knows, by place or by
likeness, keeps the id it has. Another file with the same path gets more of its folders in front.
"""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import chain, count, takewhile
from pathlib import Path, PurePosixPath

from connectors.importer import ExportFile

Trail = tuple[str, ...]

_DOWNLOAD = re.compile(r".*-\d{8}T\d{6}Z(?:-\d+)+(?: ?\(\d+\))?(?:\.zip)?", re.IGNORECASE)
_COPY = re.compile(r"(?: ?\(\d+\))?(?:\.zip)?$", re.IGNORECASE)
_NOT_A_PROJECT = {"/", "tmp", "downloads", "desktop", "documents", "drive", "my drive"}
_COMMON_NAMES = {"readme", "index", "notes", "changelog", "contributing", "todo", "untitled", "untitled document"}
_SOMEWHAT_LIKE = 0.3
_MOST_WORDS = 1500
_MOST_RIVALS = 20


@dataclass(frozen=True)
class Place:
    id: str
    folder: str | None

    @property
    def name(self) -> str:
        return self.id.rpartition("/")[2]

    def holds(self, trail: Trail) -> bool:
        """Whether a file at `trail` is where this one was found."""
        mine = (*self.folder.split("/"), self.name) if self.folder else None
        return trail[-len(mine) :] == mine if mine else trail[-2].lower() in _NOT_A_PROJECT


class Identities:
    """Gives out the places of one import's files."""

    def __init__(
        self, files: Sequence[ExportFile], known: Iterable[Place], text_of: Callable[[str], str | None]
    ) -> None:
        self._text_of = text_of
        self._trails = {file.origin: _trail(file) for file in files}
        levels = zip(*(trail[:-1] for trail in self._trails.values()), strict=False)
        self._depth = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
        self._given: dict[Trail, Place] = {}
        self._free: dict[str, list[Place]] = defaultdict(list)
        self._taken: set[str] = set()
        self._namesakes: dict[str, list[Trail]] = defaultdict(list)
        for place in known:
            self._free[place.name].append(place)
            self._taken.add(place.id)
        for trail in self._trails.values():
            self._namesakes[trail[-1]].append(trail)

    def place(self, file: ExportFile, text: str) -> Place:
        trail = self._trails[file.origin]
        if trail not in self._given:
            if place := self._earlier(trail, text):
                self._free[place.name].remove(place)
            self._given[trail] = place or self._fresh(trail)
            self._taken.add(self._given[trail].id)
        return self._given[trail]

    def _path(self, trail: Trail) -> str:
        return "/".join(trail[self._depth :])

    def _fresh(self, trail: Trail) -> Place:
        longer = ("/".join(trail[start:]) for start in range(self._depth, max(0, self._depth - 2), -1))
        numbered = (f"{number}/{self._path(trail)}" for number in count(2))
        name = next(name for name in chain([self._path(trail)], longer, numbered) if name not in self._taken)
        start = self._depth - (trail[self._depth - 1].lower() not in _NOT_A_PROJECT)
        return Place(name, "/".join(trail[start:-1]) or None)

    def _earlier(self, trail: Trail, text: str) -> Place | None:
        is_common = PurePosixPath(trail[-1]).stem.lower() in _COMMON_NAMES
        free, path = self._free[trail[-1]], self._path(trail)
        if here := [place for place in free if place.holds(trail) and not self._is_anothers(place, trail)]:
            return self._most_like(text, here, _SOMEWHAT_LIKE if is_common else 0)
        elsewhere = [
            place
            for place in free
            if (f"/{place.id}".endswith(f"/{path}") or path.endswith(f"/{place.id}"))
            and not self._is_anothers(place, trail)
        ]
        return self._most_like(text, elsewhere, 0.75 if is_common else 0.6)

    def _is_anothers(self, place: Place, trail: Trail) -> bool:
        """Whether another file of this import has a better claim to it."""

        def claim(other: Trail) -> tuple[bool, bool]:
            return place.holds(other), self._path(other) == place.id

        return any(claim(other) > claim(trail) for other in self._namesakes[trail[-1]])

    def _most_like(self, text: str, places: list[Place], least: float) -> Place | None:
        if len(places) == 1 and not least:
            return places[0]
        scored = [(_likeness(text, self._text_of(place.id)), place) for place in places[:_MOST_RIVALS]]
        score, place = max(scored, key=lambda pair: pair[0], default=(0, None))
        return place if score >= least else None


def _trail(file: ExportFile) -> Trail:
    """The file's whole path, without what downloading it added."""
    *folders, name = Path(os.path.normpath(Path(file.origin).absolute())).parts
    kept = (_COPY.sub("", folder, count=1) or folder for folder in folders if not _DOWNLOAD.fullmatch(folder))
    return (*kept, name)


def _likeness(one: str, other: str | None) -> float:
    if other is None:
        return _SOMEWHAT_LIKE  # It was erased. In its own place it is taken for the same file, which stays erased.
    return 1 if one == other else SequenceMatcher(None, one.split()[:_MOST_WORDS], other.split()[:_MOST_WORDS]).ratio()
