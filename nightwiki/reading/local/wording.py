"""A claim in words for people: its statement, and the short label of its question."""

import re

from nightwiki.model.passage import Passage
from nightwiki.reading.local.answer import Answer, without
from nightwiki.reading.local.frames import OWN_FIELD, Frame
from nightwiki.reading.local.lexicon import FILLERS
from nightwiki.reading.local.segments import Segment
from nightwiki.reading.local.words import content_words, naming_words, plain

LABEL_WORDS = 8

_OPENER = re.compile(
    r"(?:(?:so|ok|okay|fyi|btw|also|and|but|well|yes|yep|yeah|sure|no|nope|right|actually|heads[ -]up|reminder|update"
    r"|note|psa|hi all|hey all|quick update|good news|bad news|for the record|just so you know|as discussed|sorry)"
    r"(?:[,:!]+| [-–—]) |(?:so|and|but|fyi|btw|ok) )+",
    re.IGNORECASE,
)
_PROPOSING = re.compile(
    r"\b(?:proposal:|(?:should|shall|can|could) we|how about(?: we)?|what (?:about|if we)|let's|why (?:not|don't we)"
    r"|i (?:propose|suggest|think|want|'d like)(?: that)?(?: we should| we| to)?) ",
    re.IGNORECASE,
)
_BLANK_COLUMNS = {"", "value", "date", "when", "notes", "details", "amount"}


def state(passage: Passage, segment: Segment, answer: Answer, frame: Frame) -> str:
    value = answer.value
    if segment.form == "field":
        if not OWN_FIELD.fullmatch(segment.label):
            return f"{passage.title}, {segment.label.lower()}: {plain(segment.text[segment.body :])}"
        return f"{passage.title}: {'assigned to' if value.type == 'person' else 'due'} {value.text}"
    if segment.form == "cell":
        return f"{_cell_name(passage, segment)}: {plain(segment.text[segment.body :])}"
    start, end = answer.clause
    said = segment.words[start:end]
    written = segment.words[slice(*answer.span)]
    if value.type == "person" and written.casefold().split()[0] not in value.key.split():
        return f"{value.text} {'has taken over' if answer.changes else 'owns'}: {_owned(frame)}"
    if value.type == "date" and not re.search(r"\d.*[a-z]{3}|[a-z]{3}.*\d(?!\w)|\d{4}", written, re.IGNORECASE):
        cut = answer.span[1] - start
        said = f"{said[:cut]} ({value.text}){said[cut:]}"
    text = sentence_case(said)
    context = frame.borrowed if frame.borrowed and frame.borrowed not in text else ""
    return f"{sentence_case(shorten(context, 14))}: {text}" if context else text


def agreed(proposal: str) -> str:
    return f"Agreed: {_PROPOSING.sub('', proposal, count=1).rstrip('?')}"


def state_work(passage: Passage, segment: Segment, frame: Frame) -> str:
    if segment.form == "field":
        return f"{passage.title}: {plain(segment.text[segment.body :]).lower()}"
    text = sentence_case(segment.text)
    return f"{sentence_case(shorten(frame.borrowed, 14))}: {text}" if frame.borrowed else text


def ask(passage: Passage, segment: Segment, answer: Answer, frame: Frame) -> str:
    if segment.form == "field":
        return f"{shorten(passage.title, LABEL_WORDS)}: {segment.label.lower()}"
    if segment.form == "cell":
        return _cell_name(passage, segment)
    if segment.label and not content_words(segment.text[segment.body : answer.span[0]]) and answer.span[1]:
        return sentence_case(segment.label)
    if answer.value.type == "person":
        return f"Owner of {_owned(frame)}"
    before = _trimmed(without(segment.words, (answer.clause[0], answer.span[0]), answer.masked))
    own = _trimmed(without(segment.words, answer.clause, (answer.span, *answer.masked)))
    label = next((each for each in (before, own) if len(naming_words(each)) > 1), _trimmed(frame.borrowed) or own)
    return sentence_case(shorten(label, LABEL_WORDS)) or answer.value.type.capitalize()


def sentence_case(text: str) -> str:
    """Plain, without the words that only open a remark."""
    text = plain(text)
    opener = _OPENER.match(text)
    text = text[opener.end() if opener else 0 :].strip(" ,;:-–—").rstrip(".!")
    first = text.partition(" ")[0]
    return text[:1].upper() + text[1:] if first.replace("'", "").rstrip(",:").isalpha() and first.islower() else text


def shorten(text: str, most: int) -> str:
    words = text.split()
    return text if len(words) <= most + 2 else _trimmed(" ".join(words[:most])) + "…"


def _owned(frame: Frame) -> str:
    words = _trimmed(frame.focus).split()
    first = next((place for place, word in enumerate(words) if naming_words(word)), 0)
    return shorten(" ".join(words[first:]), LABEL_WORDS)


def _cell_name(passage: Passage, segment: Segment) -> str:
    column = "" if segment.column.casefold() in _BLANK_COLUMNS else segment.column
    name = ", ".join(filter(None, (segment.label, column[:1].lower() + column[1:] if column.istitle() else column)))
    return f"{passage.headings[-1]}, {name}" if passage.headings and len(content_words(name)) < 2 else name


def _trimmed(text: str) -> str:
    words = sentence_case(text).split()
    for end in (0, -1):
        while words and words[end].casefold().strip(".,:;()@").split("'")[0] in {*FILLERS, ""}:
            words.pop(end)
    return " ".join(words).strip(" ,:;(")
