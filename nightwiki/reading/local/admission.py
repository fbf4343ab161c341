"""Whether an answer is worth keeping, and if not, which test it failed."""

import re
from dataclasses import replace

from nightwiki.model.passage import Passage
from nightwiki.reading.local import refusals
from nightwiki.reading.local.answer import Answer
from nightwiki.reading.local.proposals import is_flat
from nightwiki.reading.local.refusals import Refusal
from nightwiki.reading.local.segments import Segment
from nightwiki.reading.local.sentences import Sentence
from nightwiki.reading.local.stances import says_changed, stance_of
from nightwiki.reading.local.syntax import shape_of
from nightwiki.reading.local.words import content_words, cue, kin, names_a_setting, plain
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
_SO = re.compile(r",? so (?:that )?")
_ABOUT_THEM = cue(r"i|me|my|he|she|him|his|her|they|their|back|away|off|out|leave|return\w*")
_AGENDA = cue("agenda")
_HEDGE = cue(
    r"""maybe|perhaps|probably|might|possibly|likely|i (?:think|guess|believe|suspect)|iirc|afaik|not sure|suppose
    |seems?|for example|e\.g|for instance|imagine|thinking (?:about|of)|hopefully|tbc|tbd"""
)
_MEASURED = cue(
    r"""so far|to date|on average|an average|averag\w+|last (?:week|month|night|year|quarter)|yesterday|this morning
    |spent|took|measured|came (?:in|to)|stands? at|peaked|remaining|left in
    |(?:is|are) (?:\w+ly )?(?:up|down)(?! to| from)"""
)
_BINDING = cue(
    r"""must|shall|may|required?|requires|needs?|allowed|up to|at (?:least|most)|within|more than|per|every|each
    |only|notice|stays?|remains?|window|timeout|interval|rate"""
)
_LIMITING = cue(r"must|up to|at (?:least|most)|more than|per")
_OUTCOME = cue(r"decision|decided|agreed|resolved|outcome")
_DATED = re.compile(
    r"^(?!(?:i|we|you|it|that|this(?! \w+'s))\b)\w.*\b(?:is|are|starts|opens|closes)(?: on| now| still)? \Z",
    re.IGNORECASE,
)
_SUPPOSING = re.compile(r"^If |\b(?:would|could)\b|~\d")
_IN_PASSING = cue(r"if|would|could|my|i|i'm|i've|here|about|around|roughly")


def is_personal(sentence: Sentence) -> bool:
    if sentence.where == "page":
        # A handbook's rules on leave and pay are about nobody.
        return sentence.chance("personal") > (0.3 if _PRIVATE.search(sentence.text) else 0.6)
    return bool(_PRIVATE.search(sentence.text)) or sentence.chance("personal") > 0.5


def consequence(sentence: Sentence) -> Sentence | None:
    """What follows for the work from something personal, cut off from its reason."""
    segment = sentence.segment
    so = _SO.search(segment.text)
    if not so or _ABOUT_THEM.search(text := segment.text[so.end() :]):
        return None
    return replace(sentence, segment=Segment(segment.part, segment.start + so.end(), text), text=plain(text))


def set_aside(passage: Passage, sentence: Sentence) -> Refusal | None:
    """What rules a sentence out, whatever it says."""
    names = (
        *passage.headings[-1:],
        sentence.segment.lead,
        sentence.segment.label if sentence.where == "ticket" else "",
    )
    if any(_SET_ASIDE.search(name) for name in names if len(name) < 60) and not _OUTCOME.match(sentence.text):
        return refusals.SET_ASIDE
    return refusals.BY_STANCE["question"] if sentence.asks else None


def weigh(passage: Passage, sentence: Sentence, answer: Answer) -> Refusal | bool:
    """A refusal, or whether a typed answer is strong enough to be a fact alone."""
    segment, where = sentence.segment, sentence.where
    if segment.form == "field":
        # Every ticket has an assignee, which is news only where another source names someone too.
        return answer.value.type == "date" or (passage.shape != "ticket" and not answer.weak)
    # An agenda lists what is to be talked about. Only whole sentences there are notes of what was said.
    if any(_AGENDA.search(name) for name in passage.headings[-1:]) and shape_of(sentence.text) != "statement":
        answer = replace(answer, weak=True)
    if segment.form == "cell":
        return where in ("page", "minutes") and not answer.weak
    asserting = _asserting(sentence, answer)
    if asserting < IN_SUPPORT:
        return refusals.BY_STANCE[max(refusals.BY_STANCE, key=sentence.chance)]
    if _HEDGE.search(segment.words, *answer.clause):
        return refusals.BY_STANCE["guess"]
    if (
        answer.value.type == "number"
        and _MEASURED.search(segment.words, *answer.clause)
        and not _is_set(sentence, answer)
    ):
        return refusals.BY_STANCE["report"]
    days = bounds(answer.value) if answer.value.type == "date" else None
    if days and where != "page" and days[1] < sentence.part.at.date():
        return refusals.PAST
    return (
        (asserting >= ALONE[where] or (answer.changes and asserting > 0.5))
        and not answer.weak
        and _lasts(sentence, answer)
    )


def dates_an_event(sentence: Sentence, answer: Answer) -> bool:
    """A line of a timeline: a date with its year, a colon, and what happened."""
    head, _, event = sentence.text.partition(": ")
    written = plain(sentence.segment.words[slice(*answer.span)])
    return answer.value.type == "date" and head == written and answer.value.key[:4] in head and len(event.split()) > 2


def _is_set(sentence: Sentence, answer: Answer) -> bool:
    """A measurement can move from one figure to another too."""
    return answer.changes and (names_a_setting(sentence.text) or bool(dimension(answer.value)))


def _asserting(sentence: Sentence, answer: Answer) -> float:
    """The classifier's view, with what the answer's own wording shows."""
    segment, asserting = sentence.segment, sentence.chance(*ASSERTING)
    if is_flat(sentence):
        asserting += sentence.chance("proposal")
    if answer.value.type == "person" and not answer.weak:
        return asserting + sentence.chance("commitment", "request", "report", "chatter") * (
            0.9 if answer.changes else 0.4
        )
    if sentence.where == "page":
        labelled = segment.label and len(content_words(segment.text[segment.body :])) <= 5
        labelled = labelled or dates_an_event(sentence, answer)
        return max(
            asserting + sentence.chance("detail", "request", "commitment", "report") / 2, 0.6 if labelled else 0.0
        )
    if answer.value.type == "date" and _DATED.search(segment.words, 0, answer.span[0]):
        # The day of an outing sounds like small talk, and is still what people look up.
        return asserting + sentence.chance("chatter", "request", "commitment") * 0.7
    if answer.changes or says_changed(sentence, answer):
        return asserting + sentence.chance("report", "history", "commitment", "chatter") / 2
    return asserting + sentence.chance("commitment") / 2 * (answer.value.type in ("date", "person"))


def _lasts(sentence: Sentence, answer: Answer) -> bool:
    """Most numbers and names are mentioned in passing. One that lasts is a price, a limit, a rule or a decision."""
    value, clause = answer.value, sentence.segment.words[slice(*answer.clause)]
    if value.type in ("date", "person", "choice"):
        return True
    if stance_of(sentence, answer) != "states" and (value.type != "version" or sentence.where == "minutes"):
        return sentence.chance("change", "decision") > 0.3 or bool(dimension(value))
    ruled = any(map(kin, content_words(clause))) or bool(_BINDING.search(clause))
    if sentence.where == "page":
        if not ruled and _SUPPOSING.search(clause):
            return False
        # A short sentence that leads up to a count in digits is there to give that count.
        pointed = value.text[:1].isdigit() and len(clause.split()) <= POINTED
        return ruled or pointed or value.type != "number" or bool(dimension(value) or sentence.segment.label)
    if _IN_PASSING.search(clause) or re.search(r"~\d", clause):
        return False
    if value.type == "number" and not dimension(value):
        return any(map(kin, content_words(clause))) or bool(_LIMITING.search(clause))
    return ruled or value.type == "time" or dimension(value) in (*CURRENCIES, BUSINESS_DAY)
