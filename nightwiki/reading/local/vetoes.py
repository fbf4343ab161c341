"""Why two claims cannot answer one question, however alike they sound."""

import re
from datetime import timedelta
from functools import lru_cache

from nightwiki.model.claim import Claim
from nightwiki.reading.local.agreeing import agree
from nightwiki.reading.local.choices import NEGATION
from nightwiki.reading.local.frames import Frame
from nightwiki.reading.local.lexicon import NARROWING, RIVALS
from nightwiki.reading.local.words import content_words
from nightwiki.values import comparable
from nightwiki.values.days import bounds

_NUMBERED = re.compile(r"^\d|\d$")
_RIVAL = {
    word: (family, member.split()[0])
    for family, members in enumerate(RIVALS)
    for member in members
    for word in member.split()
}


@lru_cache(maxsize=20_000)
def qualifiers_in(text: str) -> tuple[str, ...]:
    return tuple(sorted({_RIVAL[word][1] for word in _words(text) if word in _RIVAL}))


def apart(a: Claim, b: Claim) -> bool:
    ours, theirs = a.says, b.says
    if not comparable(ours.value, theirs.value):
        return True
    one, other = Frame.of(ours), Frame.of(theirs)
    if worded_apart(one, other) or _named_apart(a, b):
        return True
    if ours.work and theirs.work:
        return _other_work(a, b)
    if ours.traits.get("form") == theirs.traits.get("form") == "field" and a.citation.record != b.citation.record:
        return True
    if ours.value.type == "text":
        return bool(NEGATION.search(one.focus)) != bool(NEGATION.search(other.focus))
    if agree(ours, theirs):
        return False
    return _said_together(a, b) or _narrower(one, other) or _narrower(other, one) or _other_occurrence(a, b)


@lru_cache(maxsize=100_000)
def worded_apart(one: Frame, other: Frame) -> bool:
    return _rivals(qualifiers_in(one.focus), qualifiers_in(other.focus)) or _numbered_apart(one, other)


@lru_cache(maxsize=20_000)
def _words(text: str) -> frozenset[str]:
    return frozenset(word.casefold() for word in content_words(text))


def _rivals(ours: tuple[str, ...], theirs: tuple[str, ...]) -> bool:
    own, other = ({_RIVAL[word][0] for word in set(a) - set(b)} for a, b in ((ours, theirs), (theirs, ours)))
    return bool(own & other)


def _numbered_apart(one: Frame, other: Frame) -> bool:
    """Each has a name with a digit that the other lacks."""
    own, theirs = ({word for word in _words(f.focus) if _NUMBERED.search(word)} for f in (one, other))
    if own - _words(other.everything) and theirs - _words(one.everything):
        return True
    shapes = [
        {
            re.sub(r"\d+", "0", word): word
            for word in _words(f"{f.focus} {f.place} {f.ticket}")
            if re.search(r"\d", word)
        }
        for f in (one, other)
    ]
    return any(
        shapes[0][shape] not in _words(other.everything) and shapes[1][shape] not in _words(one.everything)
        for shape in shapes[0].keys() & shapes[1].keys() - {"0"}
    )


def _named_apart(a: Claim, b: Claim) -> bool:
    """Each belongs to a project with a name of its own, and neither speaks of the other's.

    In a large workspace every project has its "seat limit", and without this they chain into one topic.
    """
    ours, theirs = (str(claim.says.traits.get("coined", "")) for claim in (a, b))
    if not (ours and theirs) or ours == theirs:
        return False
    return ours not in _words(Frame.of(b.says).everything) and theirs not in _words(Frame.of(a.says).everything)


def _narrower(one: Frame, other: Frame) -> bool:
    around = qualifiers_in(other.everything)
    return any(word in NARROWING and word not in around for word in qualifiers_in(one.focus))


def _said_together(a: Claim, b: Claim) -> bool:
    """A record that gives two answers at once is answering two questions."""
    if a.citation.record != b.citation.record:
        return False
    if a.living and b.living:
        return not any(x.until and x.until <= y.since for x, y in ((a, b), (b, a)))
    return a.since == b.since and (a.says.stance == "changes") == (b.says.stance == "changes")


def _other_occurrence(a: Claim, b: Claim) -> bool:
    """A date that had come and gone when the other was named belongs to an earlier release or meeting."""
    first, second = sorted((a, b), key=lambda claim: claim.since)
    days = bounds(first.says.value) if first.says.value.type == "date" else None
    if not days or (first.until and first.citation.record == second.citation.record):
        return False
    grace = timedelta(days=14 if second.says.stance == "changes" else 0)
    return days[1] + grace < second.since.date()


def _other_work(a: Claim, b: Claim) -> bool:
    works = [claim.says.work for claim in (a, b) if claim.says.work and not claim.says.provisional]
    owners = {work.owner for work in works if work.owner and work.kind != "blocker"}
    return len(owners) > 1 or len({work.kind == "blocker" for work in works}) > 1
