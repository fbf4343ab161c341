"""Forgotten containers and people. They are kept as fingerprints, so that the list does not hold their names."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from itertools import accumulate
from typing import Any

from nightwiki.model.correction import SOURCE
from nightwiki.model.fingerprint import fingerprint
from nightwiki.model.people import LONGEST_NAME, WORD, name_key
from nightwiki.model.record import Record

FORGOTTEN = "[forgotten]"
FOR_EVER = datetime(9000, 1, 1, tzinfo=UTC)
_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]++@[\w-]+(?:\.[\w-]+)+")
_BETWEEN = re.compile(r"[\s._'’-]{1,3}")
_NAMING = ("author", "author_email", "container", "url", "title", "text", "fields", "aliases", "anchors", "reactions")


def container_mark(source: str, container: str) -> str:
    return fingerprint("container", source, container.casefold().lstrip("#").rstrip("/"))


def person_marks(spellings: Iterable[str]) -> set[str]:
    """For names as `name_key` gives them, and e-mail addresses in lower case."""
    return {_mark(kind, text) for each in spellings for kind, text in (("name", each), ("start", each.split()[0]))}


@dataclass(frozen=True, slots=True)
class Bans:
    marks: Mapping[str, datetime]
    """Each with the time up to which it holds: a first name alone may later mean someone else."""

    def admit(self, record: Record) -> Record | None:
        """The record as it may be stored, or None if it may not."""
        if not self.marks:
            return record
        if record.source != SOURCE:
            folders = accumulate((record.container or "").split("/"), lambda a, b: f"{a}/{b}")
            if any(container_mark(record.source, name) in self.marks for name in folders):
                return None
            if record.kind in ("message", "session") and self.wrote(record):
                return None
        changed = {name: self.redact(getattr(record, name), record.at) for name in _NAMING}
        # Or "[forgotten]" would be taken for an author or an assignee.
        if record.source != SOURCE and self.wrote(record):
            changed |= {"author": None, "author_email": None}
        changed["fields"] = {name: value for name, value in changed["fields"].items() if value != FORGOTTEN}
        return record.model_copy(update=changed)

    def wrote(self, record: Record) -> bool:
        spellings = (name_key(record.author or ""), (record.author_email or "").casefold())
        return any(self._holds(spelling, record.at) for spelling in spellings if spelling)

    def redact(self, value: Any, at: datetime) -> Any:
        """In text, and in whatever a tuple, list or dictionary holds."""
        if isinstance(value, dict):
            return {self.redact(name, at): self.redact(item, at) for name, item in value.items()}
        if isinstance(value, tuple | list):
            return type(value)(self.redact(item, at) for item in value)
        if not isinstance(value, str) or not self.marks:
            return value
        text = _ADDRESS.sub(lambda found: FORGOTTEN if self._holds(found[0].casefold(), at) else found[0], value)
        for start, end in reversed(list(self._names(text, at))):
            text = text[:start] + FORGOTTEN + text[end:]
        return text

    def _names(self, text: str, at: datetime) -> Iterator[tuple[int, int]]:
        words, done = list(WORD.finditer(text)), 0
        for place, word in enumerate(words):
            if word.start() < done or _mark("start", _key(word[0])) not in self.marks:
                continue
            run = [word]
            for other in words[place + 1 : place + LONGEST_NAME]:
                if not _BETWEEN.fullmatch(text, run[-1].end(), other.start()):
                    break
                run.append(other)
            # In lower case, one word is a name only as a mention or as a whole value: "mark" and "bill" are words too.
            alone = word[0][0].isupper() or not word[0].isascii() or text[: word.start()].endswith("@") or not words[1:]
            for count in range(len(run), 0 if alone else 1, -1):
                if self._holds(" ".join(_key(each[0]) for each in run[:count]), at):
                    done = run[count - 1].end()
                    yield word.start(), done
                    break

    def _holds(self, spelling: str, at: datetime) -> bool:
        until = self.marks.get(_mark("name", spelling))
        return until is not None and at <= until


_key = lru_cache(100_000)(name_key)


@lru_cache(100_000)
def _mark(kind: str, text: str) -> str:
    return fingerprint(kind, text)
