"""Whether a sentence can stand alone on a wiki page. One that cannot still counts beside a claim that can."""

import re

from nightwiki.model.claim import Stance
from nightwiki.model.value import Value
from nightwiki.reading.local.sentences import Sentence
from nightwiki.reading.local.words import content_words, cue, kin
from nightwiki.values.comparing import dimension, magnitude
from nightwiki.values.units import DURATION

LONGEST_REMARK = 30
"""In words. A longer message argues or narrates."""
AGENDA_SLOT = 3600

_LEANING = re.compile(
    r"\W*(?:this|that|these|those|they|which|also|usually|since|if|second|the latter|the former)\b(?! month)",
    re.IGNORECASE,
)
_NARRATING = re.compile(
    r"\W*(?:of course|tried|trying|getting|waiting|looking|seeking|providing|working|using|running|observed|thanks)\b",
    re.I,
)
_TROUBLE = cue(r"errors?|exceptions?|crash\w*|fail(?:s|ed|ing)|bugs?|not (?:work|detect|found)\w*|no longer work\w*")
_TRAILING_OFF = re.compile(r"…|\.\.\.|:\s*\Z|\?")
_ADDRESSING = cue(r"you|your|you'll|you're")
_OBLIGING = cue(
    r"""must|shall|required|mandatory|may (?:not|only)|(?:not|never) (?:be )?(?:allow|permitt?|eligib|support|accept)\w*
    |only|never|cannot|out of scope|not in scope"""
)


def stands_alone(sentence: Sentence, value: Value, stance: Stance) -> bool:
    text = sentence.text
    if value.type == "person":
        return sentence.where not in ("ticket", "comment") or len(text.split()) <= LONGEST_REMARK // 2
    if sentence.segment.form != "sentence" and sentence.part.kind != "message":
        return True
    if _TRAILING_OFF.search(text) or (_LEANING.match(text) and stance != "changes") or _is_a_tally(text, value):
        return False
    if sentence.where == "page":
        # Prose that speaks to its reader gives advice, unless it binds them.
        if value.type == "choice" and _ADDRESSING.search(text):
            return False
        plain_rule = value.type == "text" and stance == "states"
        return not plain_rule or bool(_OBLIGING.search(text) and not _ADDRESSING.search(text))
    if _NARRATING.match(text) or len(text.split()) > LONGEST_REMARK:
        return False
    if sentence.where in ("ticket", "comment") and _TROUBLE.search(text):
        return False
    # Talk about code and faults is full of counts, and few of them are settings.
    uncounted = value.type == "number" and not dimension(value) and not any(map(kin, content_words(text)))
    if uncounted and sentence.where in ("ticket", "comment"):
        return False
    if stance != "states":
        return True
    if sentence.where == "minutes" and value.type == "number" and dimension(value) == DURATION:
        return magnitude(value) > AGENDA_SLOT or any(map(kin, content_words(text)))
    return value.type not in ("choice", "version")


def _is_a_tally(text: str, value: Value) -> bool:
    """A small count in words is a turn of speech, unless the sentence is about a limit or a price."""
    counted = value.type == "number" and not dimension(value) and not re.search(r"\d", value.text)
    return (
        counted and not any(map(kin, content_words(text))) and not re.search(r"(?i)\bup to\b|\bat (least|most)\b", text)
    )
