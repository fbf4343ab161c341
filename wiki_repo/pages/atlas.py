"""Which knowledge pages exist, and how they link to each other."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from nightwiki.model.fact import Subject
from nightwiki.model.fingerprint import fingerprint
from nightwiki.model.people import Roster, name_key
from nightwiki.reconciling.subjects import subject_for
from wiki_repo.pages.outline import Outline

MOST_RELATED = 12


@dataclass(frozen=True, slots=True)
class Setting:
    """All that a page takes from other pages. When this changes, it is rendered again."""

    people: dict[str, Subject]
    """By the name that its facts use."""
    elsewhere: dict[str, Subject]
    """On a person's page: the facts that name them, each with the subject that it is filed under."""
    related: list[Subject]

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.people, self.elsewhere, self.related)


class Atlas:
    def __init__(self, filed: Iterable[Outline], roster: Roster) -> None:
        self._roster = roster
        self.outlines = {each.subject.page: each for each in sorted(filed, key=lambda each: each.subject.page)}
        self._elsewhere: dict[str, dict[str, Subject]] = defaultdict(dict)
        self._ties: dict[str, Counter[str]] = defaultdict(Counter)
        for page, outline in list(self.outlines.items()):
            for name, facts in sorted(outline.people.items()):
                person = self.person(name)
                self.outlines.setdefault(person.page, Outline(person))
                if person.page != page:
                    self._elsewhere[person.page] |= dict.fromkeys(facts, outline.subject)
                    self._tie(page, person.page, len(facts))
        self._tie_by_name()
        self._tie_by_place()

    def person(self, name: str) -> Subject:
        subject = subject_for(self._roster.canonical(name) or name, "person")
        return self.outlines[subject.page].subject if subject.page in self.outlines else subject

    def setting(self, page: str) -> Setting:
        ties = self._ties[page]
        closest = sorted(ties, key=lambda other: (-ties[other], other))[:MOST_RELATED]
        people = {name: self.person(name) for name in self.outlines[page].people}
        return Setting(people, self._elsewhere[page], [self.outlines[other].subject for other in sorted(closest)])

    def _tie(self, page: str, other: str, strength: int) -> None:
        if page != other:
            self._ties[page][other] += strength
            self._ties[other][page] += strength

    def _tie_by_name(self) -> None:
        named = {name_key(each.subject.name): page for page, each in self.outlines.items() if each.updated}
        for page, outline in self.outlines.items():
            for name in outline.names.keys() & named.keys():
                self._tie(page, named[name], outline.names[name])

    def _tie_by_place(self) -> None:
        """A channel or document ties each page that cites it to the one that it is mostly about."""
        citing: dict[str, dict[str, int]] = defaultdict(dict)
        for page, outline in self.outlines.items():
            for place, count in outline.places.items():
                citing[place][page] = count
        for counts in citing.values():
            main = self._main(counts)
            for page, count in counts.items():
                self._tie(page, main, count)

    def _main(self, counts: Mapping[str, int]) -> str:
        return max(counts, key=lambda page: (self.outlines[page].subject.kind == "project", counts[page]))
