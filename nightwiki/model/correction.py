"""A correction: a person's ruling, tied to records and quotes so that it outlives all that is derived."""

import re
from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal, Self

from nightwiki.model.claim import Assertion, Citation, Claim
from nightwiki.model.record import Record, record_key
from nightwiki.model.value import Value

SOURCE = "correction"
"""Of the records that hold the words of corrections. No reader sees them."""

Kind = Literal["answer", "dismiss", "retract", "mute", "snooze", "merge", "split"]
About = Literal["topic", "subject", "person", "digest"]
_ID = re.compile(r"R[1-9]\d{0,8}")


@dataclass(frozen=True, slots=True)
class Anchor:
    """Where a claim stood, in terms that another reader's claim can be recognised by."""

    record: str
    quote: str
    line: str
    value: Value
    since: datetime
    work: bool = False
    headings: tuple[str, ...] = ()
    gist: str = ""

    @classmethod
    def of(cls, claim: Claim) -> Self:
        cited, says = claim.citation, claim.says
        work = bool(says.work)
        return cls(cited.record, cited.quote, claim.line, says.value, claim.since, work, claim.headings, says.gist)


@dataclass(frozen=True, slots=True)
class Correction:
    id: str
    kind: Kind
    about: About
    author: str
    at: datetime
    since: datetime
    """Its place among the evidence. It differs from `at` where the home's nights are not those of the calendar."""
    words: str
    """What is quoted from it."""
    place: str
    url: str | None = None
    origin: str | None = None
    """Names the reply or commit that gave it, so that seeing that again changes nothing."""
    groups: tuple[tuple[Anchor, ...], ...] = ()
    """The claims that it is about. For an answer: the topic, then the side that was picked. For a dismissal: each
    side. For a merge: each topic. For a split: what stays, then what leaves."""
    says: Assertion | None = None
    """The answer that it gives."""
    stale: bool = False
    """Whether a dismissed conflict was a stale one."""
    names: tuple[str, ...] = ()
    """The id that is silenced, or the subjects or people. A merge keeps the last."""
    until: date | None = None
    undone: datetime | None = None
    undone_by: str | None = None

    @property
    def key(self) -> str:
        return record_key(SOURCE, "", self.id)

    @property
    def record(self) -> Record:
        where = {"container": self.place, "url": self.url}
        return Record(
            source=SOURCE, id=self.id, kind="message", at=self.at, author=self.author, text=self.words
        ).model_copy(update=where)

    @property
    def claim(self) -> Claim:
        """As evidence. Only an answer asserts anything."""
        says = self.says or Assertion("", "", self.words, Value("text", self.id, self.words), "")
        citation = Citation(self.key, SOURCE, self.id, self.url, self.author, self.at, self.words, self.place)
        return Claim(self.id, says, citation, "message", living=False, since=self.since, line=self.words)


def is_correction_id(name: str) -> bool:
    """A correction's claim has the correction's own id."""
    return bool(_ID.fullmatch(name))
