"""The words around an answer that say which question it answers, from the nearest outwards."""

import re
from dataclasses import dataclass
from typing import Self

from nightwiki.model.claim import Assertion
from nightwiki.model.passage import Passage
from nightwiki.reading.local.answer import Answer, without
from nightwiki.reading.local.segments import Segment
from nightwiki.reading.local.words import content_words, cue, naming_words, plain

LONGEST = 240
OWN_FIELD = cue(r"assignee|owner|due(?: date)?|deadline|target (?:date|end)|end date")
"""A ticket's field that is about the ticket as a whole."""
_POINTS_BACK = cue(r"it|it's|this(?= one| is| will| to| over|\W*\Z)|that(?= one| is| will|'s)|them|they")


@dataclass(frozen=True, slots=True)
class Frame:
    focus: str
    """The clause without its answer, and what it leans on where it names nothing itself."""
    near: str
    """The rest of the sentence, the one before, the question above, the heading."""
    far: str
    """The title and the channel."""
    borrowed: str = ""
    """The part of the focus that stands outside the clause."""

    @property
    def gist(self) -> str:
        return f"{self.focus} ({self.far})" if self.far else self.focus

    @classmethod
    def of(cls, says: Assertion) -> Self:
        return cls(*(str(says.traits.get(name, "")) for name in ("focus", "near", "far")))


def frame_answer(passage: Passage, segment: Segment, answer: Answer, asked: str = "", root: str = "") -> Frame:
    """`asked` is the question that the segment replies to, and `root` how its thread began."""
    text, masked = segment.words, (answer.span, *answer.masked)
    heading = passage.headings[-1] if passage.headings and passage.headings[-1] != passage.title else ""
    links = " ".join(passage.parts[segment.part].links[:2])
    place = re.sub(r"[#_/-]+", " ", passage.container.rpartition("/")[2]).strip()
    title = "" if passage.minutes else passage.title
    on_ticket = passage.shape == "ticket" or passage.parts[segment.part].kind == "message"
    if segment.form == "field":
        own = title if OWN_FIELD.fullmatch(segment.label) else f"{title} {segment.label}"
        return Frame(_tidy(own), _tidy(passage.parts[-1].text[:120] if passage.parts[-1].role == "text" else ""), place)
    if segment.form == "cell":
        own = f"{segment.label} {segment.column} {without(text, (segment.body, len(text)), masked)}"
        rest = ""
    else:
        own = without(text, answer.clause, masked)
        rest = without(text, (0, len(text)), (*masked, answer.clause))
    own, rest, before = _tidy(own), _tidy(rest), _tidy(segment.before)
    around = [rest, segment.lead, asked, links, before, title if on_ticket else "", heading, root]
    borrowed = ""
    named = len(naming_words(own))
    if named < 2 or (named < 4 and _POINTS_BACK.search(text, answer.clause[0], answer.span[0] or answer.clause[1])):
        borrowed = next((_tidy(each) for each in around if naming_words(each)), "" if content_words(own) else title)
    near = " ".join(_tidy(each) for each in around if each)
    far = " ".join(dict.fromkeys(filter(None, [title or place, heading if passage.minutes else ""])))
    return Frame(f"{own} {borrowed}".strip(), near, _tidy(far), borrowed)


def _tidy(text: str) -> str:
    return plain(text.replace("|", " ")).strip(" .,:;!?-")[:LONGEST]
