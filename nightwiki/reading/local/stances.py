"""Whether a sentence only states its answer, decides it, or says that it replaces another."""

import re

from nightwiki.model.claim import Stance
from nightwiki.reading.local.answer import Answer
from nightwiki.reading.local.sentences import Sentence
from nightwiki.reading.local.words import cue

_CHANGE = cue(
    r"""instead|from now on|going forward|no longer|any ?more|as of (?:today|now|this)|effective
    |correcti(?:on|ng)|(?:mov|push|slipp|slid|bump|shift|switch|chang|rais|lower|reduc|increas|extend|shorten
    |lengthen|postpon|reschedul|delay|revert|renam|replac|dropp|cutt|trimm|tighten|doubl|halv|revis|deferr)(?:ed
    |ing)|in (?:\w+ |\w+'s )?place|(?:moves|slides?
    |slips|shifts|changes|drops|rises|raises|lowers|increases|reduces|bumps?
    |back|down|cut)(?: \S+){0,5}? to|(?:went|gone|going|goes) (?:up|down)|(?:put|brought|pulled) (?:back|forward)
    |(?:is|are|it's|will|won't|we) now|now \w+s|(?:^|(?<=the ))new (?:\S+ ){1,5}(?:is|will be)
    |new (?:\S+ ){0,2}(?:date|day|time|deadline|price|limit|owner|cap|target)|(?:i|we)(?: will|'ll| have to
    | must)? (?:move|shift|push|change|raise|lower|postpone)|rather than|now (?:on|at)|scratch that|after all
    |is (?:the )?(?:right|correct)|back (?:at|on)"""
)
_GOES_TO = cue(r"(?:goes|going|go) to \Z")
_SAME = cue(
    r"""still|remains?|stays?|staying|unchanged|as (?:planned|before)|holds|on track|no change|(?:not|\w+n't) (?:mov
    |chang)\w+"""
)


def says_changed(sentence: Sentence, answer: Answer) -> bool:
    text = sentence.segment.words
    return bool(_CHANGE.search(text) or _GOES_TO.search(text, 0, answer.span[0]))


def stance_of(sentence: Sentence, answer: Answer) -> Stance:
    if answer.changes:
        return "changes"
    if not _SAME.search(sentence.segment.words, *answer.clause):
        chance, cued = sentence.chance("change"), says_changed(sentence, answer)
        # A cue in another clause may be about something else.
        if cued and chance < 0.3 and not _CHANGE.search(sentence.segment.words, *answer.clause):
            cued = bool(_GOES_TO.search(sentence.segment.words, 0, answer.span[0]))
        # A page describes, and "delayed" or "reduced" there is seldom news.
        if (cued and chance > 0.5) if sentence.where == "page" else (chance > (0.04 if cued else 0.8)):
            return "changes"
        # "We have had to move the visit. It is on Friday."
        before = sentence.segment.before
        if sentence.part.kind == "message" and _CHANGE.search(before) and not re.search(r"\d|\?", before):
            return "changes"
    return "decides" if sentence.chance("decision") > 0.5 else "states"
