"""One subject, and so one page, for each real thing, whatever the readers called it."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from nightwiki.config.team import ProjectSettings
from nightwiki.model.claim import SubjectKind
from nightwiki.model.fact import Subject
from nightwiki.model.fingerprint import fingerprint
from nightwiki.model.people import Roster, name_key

GENERAL = "General"
_FOLDERS: dict[SubjectKind, str] = {"project": "projects", "person": "people", "concept": "concepts"}
_FILLERS = frozenset({"the", "a", "an", "of", "and", "for", "project", "proj", "team"})
_SIGNS = re.compile(r"(?<=[^\W\d])[+#]{1,2}(?![\w+#])")
_RESERVED = re.compile(r"con|prn|aux|nul|com\d|lpt\d|index")

Name = tuple[str, SubjectKind]


def settle_subjects(
    named: Mapping[Name, int], projects: Sequence[ProjectSettings], roster: Roster
) -> dict[str, Subject]:
    """`named` says how many facts the readers filed under each name."""
    declared = {_words(name): project.name for project in projects for name in (*project.aliases, project.name)}
    groups: dict[frozenset[str], Counter[Name]] = defaultdict(Counter)
    subjects: dict[str, Subject] = {}
    for (name, kind), count in sorted(named.items()):
        if kind == "person" and _words(name) not in declared:
            subjects[name] = subject_for(roster.canonical(name) or name, "person")
        else:
            groups[_words(name)][name, kind] += count
    known = groups.keys() | declared.keys()
    concepts = {words for words, names in groups.items() if all(kind == "concept" for _, kind in names)}
    concepts -= declared.keys()
    holding: dict[str, list[frozenset[str]]] = defaultdict(list)
    for words in known:
        if words:
            holding[min(words)].append(words)
    families: dict[frozenset[str], Counter[Name]] = defaultdict(Counter)
    for words, names in groups.items():
        head = words if words in declared else _head(words, holding)
        # The project "Billing API" is no part of the concept "API".
        families[words if head in concepts and words not in concepts else head].update(names)
    for words, names in families.items():
        name, kind = min(names, key=lambda pair: (_words(pair[0]) != words, pair[0].islower(), -names[pair], pair))
        subject = subject_for(declared[words], "project") if words in declared else subject_for(name, kind)
        subjects |= {name: subject for name, _ in names}
    return subjects


def subject_for(name: str, kind: SubjectKind) -> Subject:
    """Its path holds only letters, digits and hyphens, so no name can choose another folder."""
    name, kind = (name, kind) if name_key(name) else (GENERAL, "concept")
    slug = name_key(_spelled(name)).replace(" ", "-")
    if len(slug.encode()) > 80 or _RESERVED.fullmatch(slug):
        slug = f"{slug[:20].rstrip('-')}-{fingerprint(slug)[:6]}"
    return Subject(name, kind, f"knowledge/{_FOLDERS[kind]}/{slug}.md")


def is_narrower(name: str, subject: Subject) -> bool:
    """Whether a name that is filed under the subject says more than the subject's own."""
    return subject.kind != "person" and _words(name) > _words(subject.name)


def _words(name: str) -> frozenset[str]:
    words = name_key(_spelled(name)).split()
    kept = [word for word in words[:-1] if word not in _FILLERS]
    kept += [word for word in words[-1:] if word not in _FILLERS or _is_label(word) or not kept]
    # Labels keep their order, as one word: 1.2 is not 2.1.
    labels = " ".join(filter(_is_label, kept))
    stems = (w.removesuffix("s") if len(w) > 3 and not w.endswith("ss") else w for w in kept if not _is_label(w))
    return frozenset(filter(None, [*stems, labels]))


def _spelled(name: str) -> str:
    """Signs that belong to a name, as in C++ and C#."""
    return _SIGNS.sub(lambda signs: signs[0].replace("+", "plus").replace("#", "sharp"), name)


def _is_label(word: str) -> bool:
    """What tells one of a series from the next: the 2 of "Phase 2", the B of "Plan B"."""
    return any(map(str.isdigit, word)) or all(len(part) == 1 for part in word.split())


def _head(words: frozenset[str], holding: Mapping[str, Sequence[frozenset[str]]]) -> frozenset[str]:
    """The one shorter name that this only adds words to. Names that differ in a label stay apart."""
    within = [
        other
        for word in words
        for other in holding.get(word, ())
        if other < words and not any(map(_is_label, words - other))
    ]
    shortest = [other for other in within if not any(another < other for another in within)]
    return shortest[0] if len(shortest) == 1 else words
