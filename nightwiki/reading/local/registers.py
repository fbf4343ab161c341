"""What is worth keeping depends on where it was written: a page advises, and talk mentions much in passing."""

import re

from nightwiki.model.claim import Stance
from nightwiki.model.value import Value
from nightwiki.reading.local.answer import Answer
from nightwiki.reading.local.sentences import Sentence
from nightwiki.reading.local.syntax import is_narrative
from nightwiki.reading.local.words import content_words, cue, kin, names_a_limit, names_a_setting
from nightwiki.values.comparing import dimension, magnitude
from nightwiki.values.units import CURRENCIES, DURATION

LONGEST_REMARK = 30
"""In words. A longer message argues or narrates."""
AGENDA_SLOT = 3600
LONGEST_CHOICE = 16
"""A longer sentence only mentions the name."""
_TROUBLE = cue(r"errors?|exceptions?|crash\w*|fail(?:s|ed|ing)|bugs?|not (?:work|detect|found)\w*|no longer work\w*")
_THANKING = cue(r"thanks?|thx|cheers")
_MUSING = cue(r"i\.e|e\.g|would|(?:we|i) (?:think|believe|hope|feel|like|love)|i'd|kinda|sort of")
_LOOSE = cue(r"some|certain|basically|stuff|things?|even|often|sometimes|too|many|most")
_PUT_OFF = cue(r"will be discussed|to discuss|will (?:send|present|share)")
_PRAISING = cue(r"nice|fun|good|great|best|cool")
_LEANING = cue(r"either|here")
_ADDRESSING = cue(r"you|your|you'll|you're")
LIMITING = cue(r"up to|at (?:least|most)|(?:more|fewer) than|per|must|within|instead|rather than")
OBLIGING = cue(
    r"""must|shall|required|mandatory|may (?:not|only)|(?:not|never) (?:be )?(?:allow|permitt?|support|accept)\w*
    |(?:is|are|can|for) only|only (?:\w+ ){1,3}(?:can|may)|(?:we|is|are) never (?:\w+ed|share|use|store|send)|cannot
    |out of scope|not in scope|entitled|eligible|excluded|reimburse[sd]?|prohibited|forbidden"""
)
RESOLVED = cue(r"decided|agreed (?:to|that|on)|voted|resolved (?:to|that)|(?:decision|agreed)\s?[:-]|from now on")
_CHOOSING = cue(
    r"""decided|agreed|cho(?:se|sen)|picked|selected|adopt\w+|(?:go|going|went|sign\w*|stay\w*|stick\w*) with
    |switch\w*|migrat\w+|mov(?:es|ed|ing)(?! from)|renam\w+|replac\w+|instead|now|from (?:today|here)
    |through|via"""
)


def fits_a_page(sentence: Sentence, text: str, answer: Answer, stance: Stance) -> bool:
    value, long = answer.value, len(text.split()) > LONGEST_CHOICE
    if _MUSING.search(text) or _LEANING.search(text) or _is_an_aside(sentence, answer):
        return False
    if dimension(value) in CURRENCIES or value.type == "date":
        return True
    if _PRAISING.search(text) or (is_narrative(text) and not (sentence.segment.label or RESOLVED.search(text))):
        return False
    if long and (value.type == "time" or (value.type == "number" and not dimension(value))):
        return names_a_setting(text) or bool(LIMITING.search(text))
    if answer.value.type == "choice":
        return len(text.split()) <= LONGEST_CHOICE and not _ADDRESSING.search(text)
    if answer.value.type != "text" or stance == "changes" or OBLIGING.search(text) or RESOLVED.search(text):
        return True
    # Prose that speaks to its reader gives advice, unless it binds them.
    return not (_ADDRESSING.search(text) or _LOOSE.search(text)) and len(text.split()) <= LONGEST_CHOICE


def fits_talk(sentence: Sentence, text: str, answer: Answer, stance: Stance) -> bool:
    value, of_work = answer.value, sentence.where in ("ticket", "comment")
    if len(sentence.text.split()) > LONGEST_REMARK or (of_work and _TROUBLE.search(sentence.text)):
        return False
    if sentence.where == "minutes" and stance != "changes" and not _is_minuted(text, value):
        return False
    if value.type == "text":
        return sentence.where == "chat" or bool(RESOLVED.search(text))
    if value.type == "choice":
        return bool(_CHOOSING.search(text)) and len(text.split()) <= LONGEST_CHOICE + 4 * (stance != "states")
    if value.type == "date" and stance == "states" and (_THANKING.match(text) or sentence.chance("commitment") > 0.5):
        return False
    if value.type != "number":
        return stance != "states" or value.type != "version"
    if sentence.where == "minutes" and dimension(value) == DURATION and magnitude(value) <= AGENDA_SLOT:
        return stance != "states"
    if sentence.where == "chat" and stance == "states" and len(text.split()) > LONGEST_CHOICE + 4:
        return False
    if dimension(value) in CURRENCIES or names_a_setting(text) or (answer.replaces and sentence.where != "minutes"):
        return True
    # Talk about code and faults is full of figures, and few of them are settings.
    if of_work:
        return sentence.chance("change", "decision") > 0.6 or bool(OBLIGING.search(text))
    return bool(dimension(value) or LIMITING.search(text)) or stance == "changes"


def _is_minuted(text: str, value: Value) -> bool:
    """Minutes retell talk. What they fix is a day, a price, a limit or a resolution."""
    if _PUT_OFF.search(text):
        return False
    if value.type == "date" and len(value.key) < len("2000-01-01"):
        return any(kin(word) in ("start", "end", "due") for word in content_words(text))
    if value.type != "number" or RESOLVED.search(text) or OBLIGING.search(text):
        return True
    return len(text.split()) <= LONGEST_CHOICE and bool(
        dimension(value) or names_a_limit(text) or LIMITING.search(text)
    )


def _is_an_aside(sentence: Sentence, answer: Answer) -> bool:
    """A figure in brackets, in a sentence that goes on to something else."""
    before, after = sentence.segment.text[: answer.span[0]], sentence.segment.text[answer.span[1] :]
    return bool(re.search(r"[(\[][^)\]]*\Z", before)) and len(content_words(after)) > 3
