"""A claim in words for people: its statement, and the short label of its question."""

import re

from nightwiki.model.passage import Passage
from nightwiki.reading.local.answer import Answer, Span, without
from nightwiki.reading.local.frames import OWN_FIELD, Frame
from nightwiki.reading.local.lexicon import FILLERS
from nightwiki.reading.local.segments import Segment
from nightwiki.reading.local.syntax import points_outside, shape_of
from nightwiki.reading.local.words import BLANK, content_words, cue, naming_words, plain
from nightwiki.values.days import MONTHS

LABEL_WORDS = 8
CONTEXT_WORDS = 14
SENTENCE_WORDS = 25

_OPENER = re.compile(
    r"(?:(?:so|ok|okay|fyi|btw|also|and|but|well|yes|yep|yeah|sure|no|nope|right|actually|heads[ -]up|reminder|update"
    r"|note|psa|hi all|hey all|quick update|good news|bad news|just so you know|as discussed|sorry)"
    r"(?:[,:!]+| [-–—]) |(?:so|and|but|fyi|btw|ok) )+",
    re.IGNORECASE,
)
_PROPOSING = re.compile(
    r"\b(?:proposal:|(?:should|shall|can|could) we|how about(?: we)?|what (?:about|if we)|let's|why (?:not|don't we)"
    r"|i (?:propose|suggest|think|want|'d like)(?: that)?(?: we should| we| to)?) ",
    re.IGNORECASE,
)
_CONDITIONS = cue(r"if|when|unless|provided|conditions?|requirements?|criteria")
_SPEAKER = re.compile(r"^\[[^\]]{1,40}\]:? ")
_SPELLED_OUT = re.compile(rf"\d{{4}}|\b(?:{'|'.join(MONTHS)})\b", re.IGNORECASE)
_BLANK_COLUMNS = {"", "value", "date", "when", "notes", "details", "amount", "who", "person"}


def state(passage: Passage, segment: Segment, answer: Answer, frame: Frame) -> str:
    value = answer.value
    if segment.form == "field":
        if not OWN_FIELD.fullmatch(segment.label):
            return f"{passage.title}, {segment.label.lower()}: {plain(segment.text[segment.body :])}"
        return f"{passage.title}: {'assigned to' if value.type == 'person' else 'due'} {value.text}"
    if segment.form == "cell":
        return f"{_cell_name(passage, segment)}: {plain(segment.text[segment.body :])}"
    written = segment.words[slice(*answer.span)]
    if value.type == "person" and written.casefold().split()[0] not in value.key.split():
        return f"{value.text} {'has taken over' if answer.changes else 'owns'}: {_owned(frame)}"
    start, end = (0, len(segment.text)) if frame.borrowed and frame.borrowed == frame.rest else _extent(segment, answer)
    said = segment.words[start:end]
    if value.type == "date" and not _SPELLED_OUT.search(written):
        cut = answer.span[1] - start
        said = f"{said[:cut]} ({value.text}){said[cut:]}"
    text = sentence_case(said)
    if (
        not frame.borrowed
        and not segment.label
        and passage.shape == "section"
        and not passage.minutes
        and shape_of(text) == "phrase"
    ):
        above = segment.lead or frame.heading.rpartition(" . ")[2]
        return f"{sentence_case(shorten(above, LABEL_WORDS))}: {text}" if above else text
    if _CONDITIONS.search(segment.lead) and not segment.before:
        return f"{sentence_case(segment.lead)}: {text}"
    return _in_context(text, frame)


def thought(segment: Segment, answer: Answer) -> str:
    """The words that its statement is made of."""
    return segment.words[slice(*_extent(segment, answer))]


def _extent(segment: Segment, answer: Answer) -> Span:
    """The sentence, with its conditions. A whole clause does where the rest is long or gives other answers."""
    clause = sentence_case(segment.words[slice(*answer.clause)])
    whole = shape_of(clause) == "statement" and not points_outside(clause)
    if whole and (
        answer.shared or points_outside(plain(segment.text)) or len(plain(segment.text).split()) > SENTENCE_WORDS
    ):
        return answer.clause
    return 0, len(segment.text)


def agreed(proposal: str) -> str:
    return f"Agreed: {_PROPOSING.sub('', proposal, count=1).rstrip('?')}"


def state_work(passage: Passage, segment: Segment, frame: Frame) -> str:
    if segment.form == "field":
        return f"{passage.title}: {plain(segment.text[segment.body :]).lower()}"
    return _in_context(sentence_case(segment.text), frame)


def ask(passage: Passage, segment: Segment, answer: Answer, frame: Frame) -> str:
    if segment.form == "field":
        return f"{shorten(passage.title, LABEL_WORDS)}: {segment.label.lower()}"
    if segment.form == "cell":
        return _cell_name(passage, segment)
    if segment.label and not content_words(segment.text[segment.body : answer.span[0]]) and answer.span[1]:
        return sentence_case(segment.label)
    if answer.value.type == "person":
        return f"Owner of {_owned(frame)}"
    start, end = answer.clause
    before = without(segment.words, (start, max(start, answer.span[0])), answer.masked)
    after = without(segment.words, (max(start, answer.span[1]), end), answer.masked)
    if not answer.span[1] or (frame.borrowed and not naming_words(frame.clause)):
        label = shorten(sentence_case(frame.borrowed or after), LABEL_WORDS)
    elif naming_words(before) and (len(naming_words(before)) > 2 or not naming_words(after)):
        label = shorten(_trimmed(before), LABEL_WORDS)
    else:
        ending = shorten(plain(after), LABEL_WORDS // 2).rstrip(".!…")
        label = f"{sentence_case(before)} … {ending}" if plain(before) else ending
    return sentence_case(label) or answer.value.type.capitalize()


def sentence_case(text: str) -> str:
    """Plain, without the words that only open a remark."""
    text = _SPEAKER.sub("", plain(text))
    opener = _OPENER.match(text)
    text = text[opener.end() if opener else 0 :].strip(" ,;:-–—").rstrip(".!")
    for opening, closing in ("()", "[]"):
        if text.count(opening) != text.count(closing):
            text = text.replace(opening, "").replace(closing, "")
    first = text.partition(" ")[0]
    return text[:1].upper() + text[1:] if first.replace("'", "").rstrip(",:").isalpha() and first.islower() else text


def shorten(text: str, most: int) -> str:
    words = text.split()
    return text if len(words) <= most + 2 else _trimmed(" ".join(words[:most])) + "…"


def _in_context(text: str, frame: Frame) -> str:
    if not frame.borrowed or frame.borrowed == frame.rest:
        return text
    context = sentence_case(shorten(frame.borrowed, CONTEXT_WORDS))
    return f"{text} (about “{context}”)"


def _owned(frame: Frame) -> str:
    after = frame.clause.partition(BLANK)[2]
    if frame.ticket and points_outside(after):
        return shorten(frame.ticket, CONTEXT_WORDS)
    words = _trimmed(frame.borrowed or (after if len(naming_words(after)) > 1 else frame.focus)).split()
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
