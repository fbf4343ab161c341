"""Corrections that merge or split subjects and people."""

from collections.abc import Iterable, Mapping, Sequence

from nightwiki.config.team import PersonSettings
from nightwiki.model.correction import Correction
from nightwiki.model.fact import Subject
from nightwiki.model.people import Roster, name_key
from nightwiki.reconciling.subjects import subject_for


def corrected_subjects(filed: Mapping[str, Subject], corrections: Iterable[Correction]) -> dict[str, Subject]:
    subjects = dict(filed)
    for correction in corrections:
        name = correction.names[0]
        if (first := find_subject(subjects, name)) is None:
            continue
        if correction.kind == "split":
            moved = [named for named in subjects if name_key(named) == name_key(name)]
            target = subject_for(name, first.kind)
        else:
            moved = [named for named, subject in subjects.items() if subject.page == first.page]
            target = find_subject(subjects, correction.names[1]) or subject_for(correction.names[1], first.kind)
        subjects |= dict.fromkeys(moved, target)
    return subjects


def find_subject(subjects: Mapping[str, Subject], name: str) -> Subject | None:
    """By its own name, or by one that is filed under it."""
    pairs = [*sorted((subject.name, named) for named, subject in subjects.items()), *((n, n) for n in sorted(subjects))]
    return next((subjects[named] for known, named in pairs if name_key(known) == name_key(name)), None)


def corrected_roster(
    authors: Iterable[tuple[str, str]], declared: Sequence[PersonSettings], corrections: Iterable[Correction]
) -> Roster:
    people = {person.name: list(person.aliases) for person in declared}
    apart: set[str] = set()
    for correction in corrections:
        name = correction.names[0]
        if correction.kind == "merge":
            people.setdefault(correction.names[1], []).extend([name, *people.pop(name, [])])
        else:
            people = {kept: [a for a in aliases if name_key(a) != name_key(name)] for kept, aliases in people.items()}
            people.setdefault(name, [])
            apart.add(name_key(name))
    return Roster(
        ((name, "" if apart and name_key(name) in apart else email) for name, email in authors),
        [PersonSettings(name=name, aliases=tuple(aliases)) for name, aliases in people.items()],
    )
