"""Whether a sentence can stand alone on a wiki page. One that cannot still counts beside a claim that can."""

import re

from nightwiki.model.claim import Stance
from nightwiki.model.value import Value
from nightwiki.reading.local.admission import dates_an_event
from nightwiki.reading.local.answer import Answer
from nightwiki.reading.local.frames import Frame
from nightwiki.reading.local.registers import LIMITING, LONGEST_REMARK, OBLIGING, RESOLVED, fits_a_page, fits_talk
from nightwiki.reading.local.sentences import Sentence
from nightwiki.reading.local.syntax import points_outside, shape_of
from nightwiki.reading.local.wording import sentence_case, thought
from nightwiki.reading.local.words import content_words, cue, names_a_setting, naming_words
from nightwiki.values.comparing import dimension
from nightwiki.values.units import CURRENCIES

SHORT_REPLY = 12
POINTED = 12
WORTH = {"pointed": 0.15, "plain": 0.5, "doubtful": 0.75, "sure": 0.9}
"""How sure the classifier must be that a sentence is worth keeping. The less its wording shows, the surer."""
_TRAILING_OFF = re.compile(r"…|\.\.|:\s*\Z|\?")
_MENTION = re.compile(r"@\w+")
_ONLY_A_LINK = re.compile(r"\W*\[[^\]]*\]\(\S*\)\W*")
_BINDING = cue(
    r"within|by|between|before|until|no later than|up to|under|below|every|per|max\w*|min(?:imum)?|allow|must|only"
)


def stands_alone(sentence: Sentence, answer: Answer, stance: Stance, frame: Frame) -> bool:
    value, segment = answer.value, sentence.segment
    if value.type == "person":
        return sentence.where not in ("ticket", "comment") or len(sentence.text.split()) <= LONGEST_REMARK // 2
    if segment.form != "sentence" and sentence.part.kind != "message":
        return value.type != "choice" or sentence.where == "page"
    text = sentence_case(thought(segment, answer))
    if _TRAILING_OFF.search(sentence.text) or _ONLY_A_LINK.fullmatch(segment.text):
        return False
    if _is_a_tally(text, value) and not (segment.label and sentence.where == "page"):
        return False
    unnamed = points_outside(text) or not naming_words(_MENTION.sub("", frame.clause))
    if unnamed and not _borrows_its_thing(sentence, answer, frame):
        return False
    fits = fits_a_page if sentence.where == "page" else fits_talk
    return fits(sentence, text, answer, stance) and _is_whole(sentence, text, answer, stance)


def _borrows_its_thing(sentence: Sentence, answer: Answer, frame: Frame) -> bool:
    """Whether the words around it are likely to name what it leaves unnamed."""
    if answer.value.type == "text":
        return False
    if sentence.part.kind != "message":
        if not points_outside(sentence.text):
            return bool(frame.borrowed or frame.place)
        # A heading is a weak guess at what "it" means, so the figure must speak for itself.
        telling = answer.value.type == "date" or dimension(answer.value) in CURRENCIES or LIMITING.search(sentence.text)
        return bool(frame.borrowed and telling)
    if frame.borrowed and frame.borrowed == frame.rest:
        return not points_outside(sentence.text)
    return bool(frame.borrowed) and len(sentence.text.split()) <= SHORT_REPLY


def _is_whole(sentence: Sentence, text: str, answer: Answer, stance: Stance) -> bool:
    value, label = answer.value, sentence.segment.label
    shape = shape_of(text.removeprefix(sentence_case(label)).lstrip(": "))
    if value.type == "text":
        ruled = OBLIGING.search(text) or RESOLVED.search(text)
        return shape == "statement" and sentence.worth > WORTH["doubtful" if ruled else "sure"]
    if dates_an_event(sentence, answer):
        return sentence.worth > WORTH["plain"]
    if label and len(content_words(text)) <= len(content_words(label)) + 4:
        shape = "phrase" if sentence.where == "page" else "statement"
    # Chat drops its subjects: "moved to Friday".
    if sentence.part.kind == "message" and stance == "changes" and (value.type != "choice" or shape != "dangling"):
        return sentence.worth > WORTH["pointed"]
    short = len(text.split()) <= POINTED
    if shape == "statement":
        pointed = short and (dimension(value) in CURRENCIES or names_a_setting(text) or _BINDING.search(text))
        return (
            sentence.worth > WORTH["pointed" if pointed else "plain" if short or value.type == "date" else "doubtful"]
        )
    if shape == "dangling" or sentence.where == "minutes" or (value.type == "choice" and not label):
        return False
    if shape == "instruction":
        return bool(_BINDING.search(text)) and sentence.worth > WORTH["doubtful"]
    # A bare phrase gives a figure only if it is about nothing else.
    if not label and value.type == "number" and not re.search(r"\d", value.text):
        return False
    return sentence.worth > WORTH["pointed" if len(content_words(text)) <= 5 else "doubtful"] and short


def _is_a_tally(text: str, value: Value) -> bool:
    """A small count in words is a turn of speech, unless the sentence is about a limit or a price."""
    counted = value.type == "number" and not dimension(value) and not re.search(r"\d", value.text)
    return counted and not names_a_setting(text) and not LIMITING.search(text)
