"""Sentences with no typed value, which are kept only as a decision or a rule that reads well alone."""

import re

from nightwiki.reading.local.admission import ASSERTING
from nightwiki.reading.local.sentences import Sentence
from nightwiki.reading.local.words import cue, naming_words

_LEANING = re.compile(
    r"\W*(?:it|this|that|these|those|they|he|she|there|here|so|but|and|or|then|also|otherwise|which|if|because)\b",
    re.IGNORECASE,
)
_NOT_ALONE = cue(r"i|i'm|i've|i'd|i'll|my|me|above|below|these|this one|might|maybe|probably|looks like")
_RULE = cue(
    r"""^every|^all|must|never|always|only|cannot|can't|(?:do|does|is|are|will) not|no|required?|requires
    |needs|may|can|shall|entitled|eligible|excluded|reimburse\w*|covered|prohibited|forbidden|mandatory
    |out of scope|not in scope"""
)
_DECIDED = cue(
    r"""decided|decision|agreed|resolved (?:to|that)|going with|settled on|from now on|going forward
    |no longer|new (?:policy|rule)|chose|voted|motion|consensus|instead|effective|we(?: will|'ll|'re| are) (?:not|now
    |stay\w*|drop\w*|keep\w*)"""
)
_JOINT_PROPOSAL = cue(r"^proposal|(?:should|shall|can) we|how about we|i propose")


def may_be_kept(sentence: Sentence) -> bool:
    """By its words alone, which spares the classifier most sentences."""
    text = sentence.text
    if not 3 <= len(naming_words(text)) <= 16 or text.endswith(":") or _LEANING.match(text):
        return False
    if is_joint_proposal(sentence):
        return True
    worded = _DECIDED.search(text) or (sentence.where == "page" and _RULE.search(text))
    return bool(worded) and not _NOT_ALONE.search(text)


def is_joint_proposal(sentence: Sentence) -> bool:
    """In chat: under a pull request, a proposal settles a detail of that one piece of work."""
    return sentence.where == "chat" and bool(_JOINT_PROPOSAL.search(sentence.text))


def is_lasting(sentence: Sentence) -> bool:
    sure = 0.8 if sentence.where in ("comment", "ticket") else 0.6
    if _DECIDED.search(sentence.text) and sentence.chance("decision", "change") > sure:
        return True
    return sentence.where == "page" and sentence.chance(*ASSERTING) > 0.7
