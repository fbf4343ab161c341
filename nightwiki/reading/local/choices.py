"""Answers in words: a named choice, yes or no, or the sentence itself."""

import re
from collections.abc import Sequence

from nightwiki.model.passage import Person
from nightwiki.model.value import Value
from nightwiki.reading.local.answer import Answer, Span
from nightwiki.reading.local.clauses import clause_around
from nightwiki.reading.local.lexicon import FILLERS
from nightwiki.reading.local.owners import names_in
from nightwiki.reading.local.segments import Segment
from nightwiki.reading.local.words import cue, naming_words, plain
from nightwiki.values.days import MONTHS

LONGEST = 200

_NAME = re.compile(r"[\w.+-]+@[\w-]+\.[\w.]*\w|(?<![\w'@#/.-])[A-Z][a-z]+\w*(?: [A-Z]\w+){0,2}(?![\w'/-])")
_MENTION = re.compile(r"(?<!\w)@\w+(?: [A-Z]\w+)?")
_DATED = re.compile(r"\b(?:19|20)\d\d\b")
_CODE_NAME = re.compile(r"[a-z][A-Z]\w*[a-z][A-Z]|_")
_DAY = cue(r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:days?)?")
_GAP = r"[ *`\"“]+\Z"
_CHOSEN = cue(
    rf"""(?:through|via|(?:comes?|buy|bought|order\w*)(?: \S+){{0,3}}? from
    |us(?:e|es|ing)|(?:go|going|went|sign\w*|stay\w*|stick\w*|are|is) with|\w+ed (?:by|on|at|in|with)
    |(?:run|runs|live|lives|held|be) (?:on|at|in)|(?:switch|mov|migrat|shift|chang|renam|writ|sen)\w*(?: \S+){{0,4}}? to
    |chose|chosen|picked|selected|adopt\w*|called|named|labell?ed|is|is now|will be|in favou?r of)(?={_GAP}){_GAP}"""
)
_FORMER = cue(
    rf"(?:from|instead of|rather than|in place of|not|drop\w*|ditch\w*|replac\w+|off|leav\w+)(?={_GAP}){_GAP}"
)
_ACTS = re.compile(r" (?:will|is now|is our|is the|are our|replaces|takes|provides|supplies|hosts|handles)\b")
_TRACKING = cue(
    r"status|state|priority|severity|type|notes?|comments?|affiliation|company|organi[sz]ation|role|title|team|id|links?"
)
_YES = cue(r"yes|enabled|allowed|supported|required|included|true")
_NO = cue(r"no|disabled|not (?:allowed|supported|required|included)|false")
NEGATION = cue(r"no|not|never|cannot|nothing|nobody|none|\w+n't")


def find_choice(segment: Segment, people: Sequence[Person]) -> Answer | None:
    text = segment.words
    persons = [*(span for span, _ in names_in(text, people)), *(each.span() for each in _MENTION.finditer(text))]
    names = [
        name.span()
        for name in _NAME.finditer(text, segment.body)
        if _is_a_name(name[0]) and not any(start < name.end() and name.start() < end for start, end in persons)
    ]
    if (
        segment.body
        and not _DATED.search(segment.label)
        and len(names) == 1
        and plain(text[segment.body :]).rstrip(".") == text[slice(*names[0])]
    ):
        return Answer(
            _choice(text, names[0]),
            names[0],
            (0, len(text)),
            weak=segment.form == "cell" and not _is_a_pick(segment, persons),
        )
    former = [span for span in names if _FORMER.search(text, 0, span[0])]
    chosen = [
        span
        for span in names
        if span not in former and (_CHOSEN.search(text, 0, span[0]) or (span[0] and _ACTS.match(text, span[1])))
    ]
    if not chosen or len(text) > LONGEST or re.match(r",? (?:and|or) [A-Z]|, [A-Z]", text[chosen[0][1] :]):
        return None
    span, old = chosen[0], _choice(text, former[0]) if former else None
    clause = (0, len(text)) if old else clause_around(segment, span)
    return Answer(_choice(text, span), span, clause, tuple(former), old)


def find_yes_or_no(segment: Segment) -> Answer | None:
    body = plain(segment.text[segment.body :]).rstrip(".")
    if not segment.body or not (_YES.fullmatch(body) or _NO.fullmatch(body)):
        return None
    word = "no" if _NO.fullmatch(body) else "yes"
    return Answer(Value("yes-no", word, word), (segment.body, len(segment.text)), (0, len(segment.text)))


def own_words(segment: Segment) -> Answer:
    """For a rule or decision, which is its own answer."""
    text = plain(segment.text)
    return Answer(Value("text", text.casefold().rstrip(".!"), text), (0, 0), (0, len(segment.text)))


def _is_a_pick(cell: Segment, persons: Sequence[Span]) -> bool:
    """A row that names a need and what meets it, unlike one of a timetable, a register or a tracker."""
    listed = any(start < cell.body for start, _ in persons) or re.search(r"\d", cell.label)
    return bool(naming_words(cell.label)) and not listed and not _TRACKING.search(f"{cell.label} {cell.column}")


def _is_a_name(name: str) -> bool:
    first = name.split()[0].casefold()
    return first not in FILLERS and first not in MONTHS and not _CODE_NAME.search(name) and not _DAY.fullmatch(first)


def _choice(text: str, span: Span) -> Value:
    name = text[slice(*span)]
    return Value("choice", name.casefold(), name)
