"""Whether an answer is worth keeping, and if not, which test it failed."""

import re
from dataclasses import replace

from nightwiki.model.passage import Passage
from nightwiki.reading.local import refusals
from nightwiki.reading.local.answer import Answer
from nightwiki.reading.local.refusals import Refusal
from nightwiki.reading.local.sentences import Sentence
from nightwiki.reading.local.stances import says_changed, stance_of
from nightwiki.reading.local.words import content_words, cue, kin
from nightwiki.values.comparing import dimension
from nightwiki.values.days import bounds
from nightwiki.values.units import BUSINESS_DAY, CURRENCIES

ASSERTING = ("fact", "decision", "change")
ALONE = {"page": 0.35, "minutes": 0.45, "ticket": 0.65, "chat": 0.6, "comment": 0.75}
"""How sure it must be that a sentence asserts something, for its answer to be a fact by itself."""
IN_SUPPORT = 0.2
"""How sure, for it to count beside another claim."""
POINTED = 12

_PRIVATE = cue(
    r"""(?:off|out|is|am|i'm|called in|feeling|been) (?:sick|ill|unwell)|on (?:\w+ )?leave|pregnant|bereavement
    |migraine|(?:my|his|her|\w+'s) (?:salary|pay|raise|bonus|surgery|therapy|therapist|diagnosis|doctor|dentist
    |medication|funeral|divorce|performance review)|(?:is|am|i'm|be) (?:ooo|on (?:pto|holiday|vacation))|(?:on
    |onto) a pip|burn(?:ed|t) out"""
)
_SET_ASIDE = cue(
    r"""rejected|considered|alternatives?|options?(?!.*chosen)|open questions?|examples?|ideas?|previous
    |steps to reproduce|repro\w*|actual|expected|stack ?trace|results?|benchmarks?|competit\w+
    |attend\w+|present|apologies|participants|regrets"""
)
_AGENDA = cue("agenda")
_HEDGE = cue(
    r"""maybe|perhaps|probably|might|possibly|likely|i (?:think|guess|believe|suspect)|iirc|afaik|not sure|suppose
    |seems?|for example|e\.g|for instance|imagine|hopefully|tbc|tbd"""
)
_PROPOSING = cue(
    r"""propos\w+|suggest|how about|what about|what if|(?:should|shall|could|can|might) we|we (?:could|should)
    |i want to|i'd like"""
)
_MOVED = cue(r"(?:proposed|suggested|moved that)(?!.*(?:agreed|carried|approved|accepted))")
_MEASURED = cue(
    r"""so far|to date|on average|an average|averag\w+|last (?:week|month|night|year|quarter)|yesterday|this morning
    |spent|took|measured|came (?:in|to)|stands? at|peaked|remaining|left in"""
)
_BINDING = cue(
    r"""must|shall|may|required?|requires|needs?|allowed|up to|at (?:least|most)|within|more than|per|every|each
    |only|notice|stays?|remains?|window|timeout|interval|rate"""
)
_LIMITING = cue(r"must|up to|at (?:least|most)|more than|per")
_ASKS_ANOTHER = cue(r"(?:can|could|would|will|do|did|have|are) (?:you|any\w+|some\w+)")
_SUPPOSING = re.compile(r"^If |\b(?:would|could)\b|~\d")
_IN_PASSING = cue(r"if|would|could|my|i|i'm|i've|here|about|around|roughly")


def is_personal(sentence: Sentence) -> bool:
    if sentence.where == "page":
        # A handbook's rules on leave and pay are about nobody.
        return sentence.chance("personal") > (0.3 if _PRIVATE.search(sentence.text) else 0.6)
    return bool(_PRIVATE.search(sentence.text)) or sentence.chance("personal") > 0.5


def is_proposal(sentence: Sentence) -> bool:
    """A question with an answer in it, such as "make it 20?", proposes that answer."""
    if _ASKS_ANOTHER.search(sentence.text):
        return False
    chance = sentence.chance("proposal")
    if sentence.part.kind == "message" and "let's" in sentence.text.casefold():
        return sentence.chance("decision", "change") < 0.6
    if sentence.part.kind == "message" and (_PROPOSING.search(sentence.text) or sentence.asks):
        return chance > 0.2 or (sentence.asks and chance + sentence.chance("change") > 0.2)
    return chance > 0.6 or (sentence.where == "minutes" and bool(_MOVED.search(sentence.text)))


def set_aside(passage: Passage, sentence: Sentence) -> Refusal | None:
    """What rules a sentence out, whatever it says."""
    names = (
        *passage.headings[-1:],
        sentence.segment.lead,
        sentence.segment.label if sentence.where == "ticket" else "",
    )
    if any(_SET_ASIDE.search(name) for name in names if len(name) < 60):
        return refusals.SET_ASIDE
    return refusals.BY_STANCE["question"] if sentence.asks else None


def weigh(passage: Passage, sentence: Sentence, answer: Answer) -> Refusal | bool:
    """A refusal, or whether a typed answer is strong enough to be a fact alone."""
    segment, where = sentence.segment, sentence.where
    if segment.form == "field":
        # Every ticket has an assignee, which is news only where another source names someone too.
        return answer.value.type == "date" or (passage.shape != "ticket" and not answer.weak)
    # An agenda lists what is to be talked about, so only what was decided or changed there stands alone.
    if any(_AGENDA.search(name) for name in passage.headings[-1:]) and stance_of(sentence, answer) == "states":
        answer = replace(answer, weak=True)
    if segment.form == "cell":
        return where in ("page", "minutes") and not answer.weak
    asserting = _asserting(sentence, answer)
    if asserting < IN_SUPPORT:
        return refusals.BY_STANCE[max(refusals.BY_STANCE, key=sentence.chance)]
    if _HEDGE.search(segment.words, *answer.clause):
        return refusals.BY_STANCE["guess"]
    if answer.value.type == "number" and _MEASURED.search(segment.words, *answer.clause) and not answer.changes:
        return refusals.BY_STANCE["report"]
    days = bounds(answer.value) if answer.value.type == "date" else None
    if days and where != "page" and days[1] < sentence.part.at.date():
        return refusals.PAST
    return asserting >= ALONE[where] and not answer.weak and _lasts(sentence, answer)


def _asserting(sentence: Sentence, answer: Answer) -> float:
    """The classifier's view, with what the answer's own wording shows."""
    segment, asserting = sentence.segment, sentence.chance(*ASSERTING)
    if answer.value.type == "person" and not answer.weak:
        return asserting + sentence.chance("commitment", "report", "chatter") * (0.9 if answer.changes else 0.4)
    if sentence.where == "page":
        labelled = segment.label and len(content_words(segment.text[segment.body :])) <= 5
        return max(asserting + sentence.chance("detail") / 2, 0.6 if labelled else 0.0)
    if answer.changes or says_changed(sentence, answer):
        return asserting + sentence.chance("report", "history", "commitment", "chatter") / 2
    return asserting + sentence.chance("commitment") / 2 * (answer.value.type in ("date", "person"))


def _lasts(sentence: Sentence, answer: Answer) -> bool:
    """Most numbers and names are mentioned in passing. One that lasts is a price, a limit, a rule or a decision."""
    value, clause = answer.value, sentence.segment.words[slice(*answer.clause)]
    if value.type in ("date", "person"):
        return True
    if stance_of(sentence, answer) != "states" and (value.type != "version" or sentence.where == "minutes"):
        return sentence.chance("change", "decision") > 0.3 or bool(dimension(value))
    if value.type == "choice":
        return sentence.where == "page"
    ruled = any(map(kin, content_words(clause))) or bool(_BINDING.search(clause))
    if sentence.where == "page":
        if not ruled and _SUPPOSING.search(clause):
            return False
        # A short sentence that leads up to a count in digits is there to give that count.
        pointed = value.text[:1].isdigit() and len(clause.split()) <= POINTED and answer.clause[1] - answer.span[1] < 3
        return ruled or pointed or value.type != "number" or bool(dimension(value) or sentence.segment.label)
    if _IN_PASSING.search(clause) or re.search(r"~\d", clause):
        return False
    if value.type == "number" and not dimension(value):
        return any(map(kin, content_words(clause))) or bool(_LIMITING.search(clause))
    return ruled or value.type == "time" or dimension(value) in (*CURRENCIES, BUSINESS_DAY)
