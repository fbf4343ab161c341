"""Whether an answer is worth keeping, and if not, which test it failed."""

import re
from dataclasses import dataclass

from nightwiki.model.claim import Refusal
from nightwiki.model.passage import Passage
from nightwiki.reading.local.answer import Answer
from nightwiki.reading.local.sentences import Sentence
from nightwiki.reading.local.stances import says_changed
from nightwiki.reading.local.words import content_words, cue, naming_words
from nightwiki.values.days import bounds

ASSERTING = ("fact", "decision", "change")
ALONE = {"page": 0.35, "minutes": 0.5, "ticket": 0.7, "chat": 0.65, "comment": 0.8}
"""How sure it must be that a sentence asserts something, for its figure to be a fact by itself."""
IN_SUPPORT = 0.2
"""How sure, for it to count beside another claim."""


@dataclass(frozen=True, slots=True)
class Refused:
    test: Refusal
    reason: str


PERSONAL = Refused("personal", "It is about someone's health, pay, performance or absence.")
UNACCEPTED = Refused("not supported", "It is a proposal that nobody accepted.")
_BY_STANCE = {
    "question": Refused("not supported", "It asks, and does not say."),
    "request": Refused("not supported", "It asks, and does not say."),
    "guess": Refused("not supported", "It is a guess."),
    "proposal": UNACCEPTED,
    "history": Refused("too old", "It tells how things used to be."),
    "report": Refused("not lasting", "It reports one event or measurement."),
    "blocker": Refused("not lasting", "It tells of work in progress."),
    "commitment": Refused("not lasting", "It tells of work in progress."),
    "chatter": Refused("not useful", "It is small talk."),
    "personal": PERSONAL,
}
_PRIVATE = cue(
    r"""(?:off|out|is|am|i'm|called in|feeling|been) (?:sick|ill|unwell)|on (?:\w+ )?leave|(?:my|his|her) (?:salary|pay|raise
    |bonus|surgery|therapy|therapist|diagnosis|doctor|dentist|medication|funeral|divorce|performance review)|pregnant
    |bereavement|(?:is|am|i'm|be) (?:ooo|on (?:pto|holiday|vacation))|(?:on|onto) a pip|burn(?:ed|t) out|migraine"""
)
_SET_ASIDE = cue(
    r"""rejected|considered|alternatives?|options? \w(?!.*chosen)|open questions?|examples?|ideas?|history|previous
    |steps to reproduce|repro\w*|actual|expected|environment|logs?|stack ?trace|results?|benchmarks?|competit\w+
    |attend\w+|present|apologies|participants|regrets|agenda"""
)
_HEDGE = cue(
    r"""maybe|perhaps|probably|might|possibly|i (?:think|guess|believe|suspect)|iirc|afaik|not sure|suppose|seems?
    |for example|e\.g|for instance|imagine|hopefully|tbc|tbd"""
)
_LEANING = re.compile(
    r"\W*(?:it|this|that|these|those|they|he|she|there|here|so|but|and|or|then|also|otherwise|which|if)\b",
    re.IGNORECASE,
)
_PROPOSING = cue(
    r"propos\w+|suggest|how about|what about|what if|(?:should|shall|could|can|might) we|we (?:could|should)|i want to|i'd like"
)
_MEASURED = cue(
    r"""so far|to date|on average|an average|averag\w+|last (?:week|month|night|year|quarter)|yesterday|this morning|spent
    |took|measured|came (?:in|to)|stands? at|peaked|so far|remaining|left in"""
)
_OF_ONESELF = cue(r"i|i'm|i've|i'd|i'll|my|me")
_RULE = cue(r"must|never|always|only|cannot|can't|not|no|don't|required?|requires|needs?|may|can|shall|every|all|each")
_DECIDED = cue(
    r"""decided|decision|agreed|resolved (?:to|that)|approved|going with|go with|settled on|from now on|going forward
    |from here on|no longer|policy|rule|chose|voted|motion|consensus|we(?: will|'ll|'re| are) (?:not|now|stay\w*|drop\w*)"""
)


def is_personal(sentence: Sentence) -> bool:
    return sentence.chance("personal") > 0.5 or bool(_PRIVATE.search(sentence.text) and sentence.where != "page")


def is_proposal(sentence: Sentence, answer: Answer) -> bool:
    """A question with an answer in it, such as "bump it to 20?", proposes that answer."""
    chance = sentence.chance("proposal")
    if answer.value.type == "text":
        return chance > 0.6
    worded = _PROPOSING.search(sentence.text) or sentence.asks
    return chance > 0.5 or bool(worded and sentence.part.kind == "message" and chance + sentence.chance("change") > 0.2)


def weigh(passage: Passage, sentence: Sentence, answer: Answer) -> Refused | bool:
    """A refusal, or whether the answer is strong enough to be a fact alone."""
    segment, where = sentence.segment, sentence.where
    if any(_SET_ASIDE.search(name) for name in (*passage.headings[-1:], segment.lead) if len(name) < 60):
        return Refused("not supported", "It stands under a heading of options, examples or observations.")
    if sentence.asks:
        return _BY_STANCE["question"]
    if segment.form == "field":
        # Every ticket has an assignee, which is news only where another source names someone too.
        return answer.value.type == "date" or (passage.shape != "ticket" and not answer.weak)
    if segment.form == "cell":
        return where in ("page", "minutes") and not answer.weak
    asserting = sentence.chance(*ASSERTING)
    if answer.value.type == "person" and not answer.weak:
        asserting += sentence.chance("commitment", "report", "chatter") * (0.9 if answer.changes else 0.4)
    elif answer.value.type in ("date", "person"):
        asserting += sentence.chance("commitment") / 2
    if answer.changes or says_changed(sentence, answer):
        asserting += sentence.chance("report", "history", "commitment", "chatter") / 2
    if segment.label and where == "page" and len(content_words(segment.text[segment.body :])) <= 5:
        asserting = max(asserting, 0.6)
    if asserting < IN_SUPPORT:
        return _BY_STANCE[max(_BY_STANCE, key=sentence.chance)]
    if _HEDGE.search(segment.words, *answer.clause):
        return _BY_STANCE["guess"]
    if answer.value.type == "number" and _MEASURED.search(segment.words, *answer.clause) and not answer.changes:
        return _BY_STANCE["report"]
    if _is_past(sentence, answer):
        return Refused("too old", "Its date had passed when it was written.")
    if answer.value.type == "text":
        return _stands_alone(sentence) or Refused("not useful", "It holds no figure, name, rule or decision.")
    return asserting >= ALONE[where] and not answer.weak


def _is_past(sentence: Sentence, answer: Answer) -> bool:
    days = bounds(answer.value) if answer.value.type == "date" else None
    return bool(days and sentence.where != "page" and days[1] < sentence.part.at.date())


def _stands_alone(sentence: Sentence) -> bool:
    """A sentence with no value is kept only as a decision or a rule that reads without its neighbours."""
    text = sentence.text
    if not 3 <= len(naming_words(text)) <= 20 or text.endswith(":") or _LEANING.match(text):
        return False
    if _DECIDED.search(text) and sentence.chance("decision", "change") > 0.6:
        return True
    if _OF_ONESELF.search(text):
        return False
    if sentence.where == "page":
        return bool(_RULE.search(text)) and sentence.chance(*ASSERTING) > 0.7
    return sentence.where != "comment" and sentence.chance("decision", "change") > 0.85
