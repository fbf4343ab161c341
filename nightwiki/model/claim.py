"""Claims: what a reader proposes, and what is left once code has checked it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Literal

from nightwiki.model.record import Kind
from nightwiki.model.value import Value

MAX_QUOTE = 400

Stance = Literal["states", "decides", "changes"]
"""`changes` is evidence that an earlier answer was replaced: words that say so, or an accepted proposal."""
SubjectKind = Literal["project", "person", "concept"]
Refusal = Literal["not useful", "not supported", "not new", "too old", "not lasting", "personal"]
"""The five tests of admission, and what is never kept about people."""


@dataclass(frozen=True, slots=True)
class Quote:
    part: int
    """An index into the passage's parts."""
    text: str


@dataclass(frozen=True, slots=True)
class Work:
    """Marks a claim as open work. Its value is the text `open`, or `closed` for evidence that it has ended."""

    kind: Literal["blocker", "commitment", "request"]
    owner: str | None = None
    due: date | None = None


OPEN = Value("text", "open", "open")
CLOSED = Value("text", "closed", "closed")


@dataclass(frozen=True, slots=True)
class Assertion:
    """What a claim says."""

    subject: str
    question: str
    """What the value answers. A label such as "Launch date" will do."""
    statement: str
    """One line for the wiki and the digest, which makes sense under the subject's name."""
    value: Value
    gist: str
    """The question without its answer. Claims whose gists embed closely are neighbours."""
    pool: str = ""
    """Only claims of one pool can be neighbours."""
    subject_kind: SubjectKind = "project"
    qualifiers: tuple[str, ...] = ()
    stance: Stance = "states"
    replaces: Value | None = None
    """The earlier answer, where the words name it."""
    work: Work | None = None
    headline: str | None = None
    """A sentence for the digest if this is news for the whole team, else empty. None from a reader that cannot tell."""
    provisional: bool = False
    """Too weak to be a fact alone: it counts only in a topic with a claim that is not provisional."""
    traits: Mapping[str, str | float] = field(default_factory=dict)
    """The reader's own notes, for its later steps."""


@dataclass(frozen=True, slots=True)
class Draft:
    """A reader's proposal, not yet checked."""

    quote: Quote
    says: Assertion
    support: tuple[Quote, ...] = ()
    """What else it rests on, such as the reply that accepted it. These are cited too."""


@dataclass(frozen=True, slots=True)
class Rejection:
    quote: Quote
    test: Refusal
    reason: str


@dataclass(frozen=True, slots=True)
class Reading:
    """All that a reader made of one passage."""

    drafts: tuple[Draft, ...] = ()
    rejections: tuple[Rejection, ...] = ()


@dataclass(frozen=True, slots=True)
class Citation:
    record: str
    """The record's key."""
    source: str
    id: str
    url: str | None
    author: str | None
    at: datetime
    quote: str
    place: str
    """What people call where it stands: a channel, a page's title, a ticket's key."""
    agreed_by: str | None = field(default=None, compare=False)
    """Who accepted it, where the quote is a proposal."""


@dataclass(frozen=True, slots=True)
class Claim:
    id: str
    says: Assertion
    citation: Citation
    kind: Kind
    living: bool
    """Whether its record goes on asserting it, and so can go stale."""
    since: datetime
    """When it was said or accepted. In a page, the first version of its unbroken run."""
    until: datetime | None = None
    """When an edit removed it."""
    support: tuple[Citation, ...] = ()
    container: str = ""
    title: str = ""
    headings: tuple[str, ...] = ()
    thread: str = ""
    """The same for all claims of one thread, conversation, page or ticket."""
    line: str = ""
    """The line that holds the quote."""
    context: str = ""
    """The text around it, for the judge."""
    editor: str | None = None
    """Who last edited its record."""
    edited: datetime | None = None
    closed: bool = False
    """Whether its record, or the one it comments on, is a ticket that has been closed."""


@dataclass(frozen=True, slots=True)
class Refused:
    """A rejection, as `why` shows it."""

    quote: str
    test: Refusal
    reason: str
