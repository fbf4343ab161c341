"""One person across sources: by e-mail, then by a name that is unambiguous, then by configuration."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence

from nightwiki.config.team import PersonSettings
from nightwiki.model.partition import Partition
from nightwiki.model.passage import Person

_SIGNS = "".join(
    c for c in map(chr, (*range(0x900, 0x10A0), *range(0x1780, 0x1800))) if unicodedata.category(c).startswith("M")
)
"""The marks of the scripts from Devanagari to Khmer. Most spell vowels: no accents, and yet no letters to `re`."""
_NUKTA = 7
"""The combining class of a dot that writers often leave off."""
_SPELLING = frozenset(c for c in _SIGNS if unicodedata.combining(c) != _NUKTA)
WORD = re.compile(rf"[^\W_]+(?:[{_SIGNS}][^\W_]*)*")
LONGEST_NAME = 5


def name_key(name: str) -> str:
    """Case, accents and punctuation aside, so that `ana.lopez` is Ana López."""
    if not name.isascii():
        name = "".join(c for c in unicodedata.normalize("NFKD", name) if c in _SPELLING or not unicodedata.combining(c))
    return " ".join(WORD.findall(name.casefold()))


class Roster:
    def __init__(self, authors: Iterable[tuple[str, str]], declared: Sequence[PersonSettings] = ()) -> None:
        """`authors` are pairs of a name and an e-mail address, which may be empty."""
        groups = _groups(sorted(authors), declared)
        claimed: dict[str, set[str]] = defaultdict(set)
        for name, spellings in groups.items():
            for short in _short_forms(name):
                claimed[short].add(name)
            for spelling in spellings:
                claimed[spelling].add(name)
        # A lone first name or login joins the one full name that it can stand for.
        for name in [name for name in groups if " " not in name_key(name)]:
            others = claimed[name_key(name)] - {name}
            if len(others) == 1 and name not in {person.name for person in declared}:
                owner = others.pop()
                for spelling in groups.pop(name):
                    groups[owner].add(spelling)
                    claimed[spelling] = claimed[spelling] - {name} | {owner}
        self.people = [
            Person(name, tuple(sorted(spellings | {s for s in _short_forms(name) if claimed[s] == {name}})))
            for name, spellings in sorted(groups.items())
        ]
        self._by_alias = {alias: person for person in self.people for alias in person.aliases}
        self._first_words = {alias.split()[0] for alias in self._by_alias}

    def canonical(self, name: str | None) -> str | None:
        person = self._by_alias.get(name_key(name)) if name else None
        return person.name if person else name

    def named_in(self, text: str) -> set[Person]:
        words = name_key(text).split()
        starts = (place for place, word in enumerate(words) if word in self._first_words)
        phrases = (" ".join(words[start : start + n]) for start in starts for n in range(1, LONGEST_NAME + 1))
        return {self._by_alias[phrase] for phrase in phrases if phrase in self._by_alias}


def _groups(authors: Sequence[tuple[str, str]], declared: Sequence[PersonSettings]) -> dict[str, set[str]]:
    """Each person's best name, and every spelling that a shared address or the configuration ties to it."""

    def handle(alias: str) -> str:
        return alias.casefold() if "@" in alias[1:] else name_key(alias)

    names = [name for name, _ in authors if name_key(name)] + [person.name for person in declared]
    ties = [(name, email) for name, email in authors if email and name_key(name)]
    ties += [(person.name, alias) for person in declared for alias in person.aliases if handle(alias)]
    same = Partition(map(name_key, names))
    for name, other in ties:
        same.join(name_key(name), handle(other))
    members: dict[str, list[str]] = defaultdict(list)
    for name in names:
        members[same.find(name_key(name))].append(name)
    spellings = {root: {item for item in items if item and "@" not in item} for root, items in same.sets().items()}
    chosen = {person.name for person in declared}
    return {
        max(group, key=lambda name: (name in chosen, " " in name, name != name.lower(), len(name), name)): spellings[
            root
        ]
        for root, group in members.items()
    }


def _short_forms(name: str) -> set[str]:
    words = name_key(name).split()
    if len(words) < 2:
        return set()
    given = name_key(" ".join(name.split()[:-1]))
    forms = {name_key(name.split()[0]), given, "".join(words), words[0][0] + words[-1]}
    return {form for form in forms if len(form) > 1}
