"""The words around an answer that may say which question it answers, from the nearest outwards."""

import re
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import Self

from nightwiki.model.claim import Assertion
from nightwiki.model.passage import Passage
from nightwiki.reading.local.answer import Answer, without
from nightwiki.reading.local.segments import Segment
from nightwiki.reading.local.words import BLANK, content_words, cue, naming_words, plain
from nightwiki.values.comparing import dimension
from nightwiki.values.days import MONTHS
from nightwiki.values.units import split_rate

LONGEST = 240
OWN_FIELD = cue(r"assignee|owner|due(?: date)?|deadline|target (?:date|end)|end date")
"""A ticket's field that is about the ticket as a whole."""
_NUMBERING = re.compile(r"^\d[\d.]*[.)] ")
_MEETING = cue(
    rf"\d[\d/.-]*(?:st|nd|rd|th)?|{'|'.join(MONTHS)}|minutes|meeting|notes|weekly|sync|call|review|group|team"
)
_POINTS_BACK = cue(r"it|it's|this(?= one| is| will| to| over|\W*\Z)|that(?= one| is| will|'s)|them|they")


@dataclass(frozen=True, slots=True)
class Frame:
    clause: str
    """With a blank for its answer."""
    rest: str = ""
    """The rest of the sentence."""
    asked: str = ""
    """The question that it replies to, the line that introduces its list, or what it links to."""
    earlier: str = ""
    """What was said before it, in its paragraph and at the start of its thread."""
    heading: str = ""
    ticket: str = ""
    """The title of the ticket that it describes or comments on."""
    place: str = ""
    """The page's title, or the channel."""

    @classmethod
    def of(cls, says: Assertion) -> Self:
        return cls(*(str(says.traits.get(field.name, "")) for field in fields(cls)))

    @property
    def leans(self) -> bool:
        """Whether the clause names too little to be understood alone."""
        named = len(naming_words(self.clause))
        return not named or (named < 3 and bool(_POINTS_BACK.search(self.clause.partition(BLANK)[0] or self.clause)))

    @property
    def borrowed(self) -> str:
        """The nearest words that name something, where the clause leans on them."""
        around = (self.asked, self.ticket, self.rest, self.heading, self.earlier)
        return next(filter(naming_words, around), "") if self.leans else ""

    @property
    def is_vague(self) -> bool:
        """Whether a reader of the wiki could not tell what it is about."""
        return not naming_words(f"{self.focus} {self.place}") or len(content_words(self.focus)) < 1 + self.leans

    @property
    def focus(self) -> str:
        return _focus(self)

    @property
    def everything(self) -> str:
        outwards = (self.place, self.ticket, self.heading, self.asked, self.earlier, self.rest, self.clause)
        return " ".join(" ".join(outwards).replace(BLANK, "").split())

    @property
    def gist(self) -> str:
        return f"{self.focus} ({self.ticket or self.place or self.heading})"


@lru_cache(maxsize=20_000)
def _focus(frame: Frame) -> str:
    # Every comparison of two claims asks for it several times.
    return " ".join(f"{frame.clause.replace(BLANK, '')} {frame.borrowed}".split())


def frame_answer(passage: Passage, segment: Segment, answer: Answer, asked: str = "", root: str = "") -> Frame:
    """`asked` is the question that the segment replies to, and `root` how its thread began."""
    part, text = passage.parts[segment.part], segment.words
    channel = re.sub(r"[#_/-]+", " ", passage.container.rpartition("/")[2])
    if segment.form == "field":
        label = "" if OWN_FIELD.fullmatch(segment.label) else segment.label
        body = passage.parts[-1].text[:120] if passage.parts[-1].role == "text" else ""
        return Frame(_tidy(f"{passage.title} {label} {BLANK}"), earlier=_tidy(body), place=_tidy(channel))
    start, end = (segment.body, len(text)) if segment.form == "cell" else answer.clause
    left = without(text, (start, max(start, answer.span[0])), answer.masked)
    right = without(text, (max(start, answer.span[1]), end), answer.masked)
    counted = split_rate(answer.value.unit)[0] if answer.value.type == "number" and not dimension(answer.value) else ""
    clause = f"{left[-LONGEST:]} {BLANK if answer.span[1] else ''} {counted.removesuffix('time')} {right}"
    rest = without(text, (0, len(text)), (*answer.masked, (start, end)))
    if segment.form == "cell":
        clause, rest = f"{segment.label} , {segment.column} : {clause}", ""
    headings = [name for name in passage.headings[-2:] if name != passage.title]
    ticketed = part.kind != "page"
    title = "" if ticketed else _MEETING.sub("", passage.title) if passage.minutes else passage.title
    return Frame(
        _tidy(clause, 2 * LONGEST),
        _tidy(rest),
        _tidy(" . ".join(filter(None, (asked, segment.lead, *part.links[:2])))),
        _tidy(" . ".join(filter(None, (segment.before, root)))),
        _tidy(" . ".join(_NUMBERING.sub("", name) for name in headings if not _is_dated(name))),
        _tidy(passage.title if ticketed else ""),
        _tidy(title or ("" if passage.minutes else channel)),
    )


def _is_dated(heading: str) -> bool:
    return bool(re.search(r"\b20\d\d\b|\d/\d", heading))


def _tidy(text: str, longest: int = LONGEST) -> str:
    return plain(text.replace("|", " ")).strip(" .,:;!?-")[:longest]
