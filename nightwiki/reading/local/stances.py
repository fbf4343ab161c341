"""Whether a sentence only states its answer, decides it, or says that it replaces another."""

from nightwiki.model.claim import Stance
from nightwiki.reading.local.answer import Answer
from nightwiki.reading.local.sentences import Sentence
from nightwiki.reading.local.words import cue

_CHANGE = cue(
    r"""instead|from now on|going forward|from here on|no longer|any ?more|as of (?:today|now|this)|effective|correction
    |(?:mov|push|slipp|slid|bump|shift|switch|chang|rais|lower|reduc|increas|extend|shorten|lengthen|postpon|reschedul
    |delay|revert|renam|replac|dropp|cutt|trimm|tighten|doubl|halv|revis)(?:ed|ing)|(?:moves|slips|shifts|changes|drops
    |rises|goes(?: up| down)?|back|down|cut(?: \S+){0,5}?) to|(?:went|gone|going) (?:up|down)|(?:put|brought|pulled) (?:back|forward)
    |(?:is|are|it's|will|won't) now|now \w+s|new (?:date|time|deadline|price|limit|owner)|scratch that|after all"""
)
_SAME = cue(
    r"still|remains?|stays?|staying|unchanged|as (?:planned|before)|holds|on track|no change|(?:not|\w+n't) (?:mov|chang)\w+"
)


def stance_of(sentence: Sentence, answer: Answer) -> Stance:
    if answer.changes:
        return "changes"
    if not _SAME.search(sentence.segment.words, *answer.clause):
        chance = sentence.chance("change")
        # A page describes, and "delayed" or "reduced" there is seldom news.
        cued = _CHANGE.search(sentence.text) and chance > (0.5 if sentence.where == "page" else 0.08)
        if cued or chance > (0.85 if sentence.where == "page" else 0.45):
            return "changes"
    return "decides" if sentence.chance("decision") > 0.5 else "states"
