"""Open work: blockers, commitments, requests that nobody answered, and the words that end them."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Literal

from nightwiki.model.claim import Quote, Work
from nightwiki.model.passage import Passage
from nightwiki.reading.local.owners import names_in
from nightwiki.reading.local.replies import Talk
from nightwiki.reading.local.requests import find_request
from nightwiki.reading.local.sentences import Sentence
from nightwiki.reading.local.words import cue, naming_words
from nightwiki.values import Clock, find_values
from nightwiki.values.days import bounds

LONGEST_ENDING = 140

_BLOCKED = cue(
    r"""blocked|blocker|blocking|waiting (?:on|for)|awaiting|on hold|held up|stuck (?:on|until|waiting|behind)|stalled
    |(?:can't|cannot|unable to|nothing)(?: \S+){1,8} (?:until|till)"""
)
_DEPENDS = cue(
    r"""stuck|parked|paused|frozen|pending|depends on|holding|held|waiting|without|until|till?|before we can
    |still (?:no|not|need|needs|\w+n't)|\w+n't (?:\w+ ){1,4}yet"""
)
_SUPPOSED = cue(r"if|may be|might|in case|unless")
_NOT_BLOCKED = cue(r"(?:no|not|isn't|aren't|non|any|never|was|were)[ -](?:a |longer )?block\w+|unblocked")
_PROMISE = cue(r"i(?:'ll| will| shall|'m going to| am going to)(?! (?:be|not|try|see|need|never|let|think|have to)\b)")
_ACTIONS = cue(r"actions?(?: items?| points?)?|next steps|to-? ?dos?|follow[- ]ups?|(?-i:AIs?)")
_ENDED = cue(
    r"""unblocked|no longer blocked|done|sent|finished|completed?|merged|shipped|signed|published|delivered|submitted
    |circulated|posted|filed|booked|ordered|fixed|sorted|resolved|arrived|received"""
)
_UNFINISHED = cue(r"not|\w+n't|yet|will|\w+'ll|once|when|if|until|be|almost|nearly|needs?")


@dataclass(frozen=True, slots=True)
class Item:
    work: Work
    ended: bool = False
    promise: Quote | None = None
    """The reply that made a request a commitment."""


def find_work(talk: Talk, sentence: Sentence) -> Item | None:
    segment, text, author = sentence.segment, sentence.text, sentence.part.author
    if segment.form == "field":
        return Item(Work("blocker", _assignee(talk.passage))) if _is_stuck(sentence) else None
    if segment.form != "sentence" or len(naming_words(text)) < 2 or len(segment.text) > 300:
        return None
    speaking = sentence.part.kind == "message"
    if sentence.where == "minutes" and (item := _action_item(talk.passage, sentence)):
        return item
    if sentence.where in ("page", "ticket") and not text.casefold().startswith(("blocked", "waiting")):
        return None
    if _tells_of_a_block(sentence):
        return Item(Work("blocker", author if speaking else None))
    if speaking and _PROMISE.search(text) and not sentence.asks and sentence.chance("commitment") > 0.5:
        due = _due(talk.passage, sentence)
        return Item(Work("commitment", author, due)) if due else None
    if speaking and (request := find_request(talk, sentence)):
        kind: Literal["commitment", "request"] = "commitment" if request.promise else "request"
        return Item(Work(kind, request.of, _due(talk.passage, sentence)), promise=request.promise)
    told = len(text) <= LONGEST_ENDING and ends_work(sentence) and sentence.chance("detail", "guess", "question") < 0.4
    return Item(Work("commitment", author), ended=True) if told else None


def _tells_of_a_block(sentence: Sentence) -> bool:
    """The plainer the words, the less sure the classifier need be."""
    text = sentence.text
    if (
        sentence.asks
        or len(naming_words(_BLOCKED.sub("", text))) < 2
        or _NOT_BLOCKED.search(text)
        or _SUPPOSED.search(text)
    ):
        return False
    if _BLOCKED.search(text):
        return sentence.chance("blocker") > 0.4
    return bool(_DEPENDS.search(text)) and sentence.chance("blocker") > 0.7


def ends_work(sentence: Sentence) -> bool:
    return bool(_ENDED.search(sentence.text)) and not (sentence.asks or _UNFINISHED.search(sentence.text))


def closing_reply(talk: Talk, opening: Sentence, work: Work) -> Sentence | None:
    """A short "done" from its owner, further down the thread."""
    if talk.passage.shape != "thread":
        return None
    later = (each for each in talk.sentences if each.segment.part > opening.segment.part)
    own = (each for each in later if each.part.author == work.owner and len(each.text.split()) <= 8)
    return next(filter(ends_work, own), None)


def _action_item(passage: Passage, sentence: Sentence) -> Item | None:
    segment, text = sentence.segment, sentence.text
    listed = any(_ACTIONS.fullmatch(name.strip("0123456789. :")) for name in (*passage.headings[-1:], segment.lead))
    labelled = _ACTIONS.fullmatch(segment.label)
    if segment.before or not (listed or labelled or segment.ticked is not None):
        return None
    task = text.partition(":")[2].strip() if labelled else text
    known = next((name for (start, _), name in names_in(task, passage.people) if start <= 1), None)
    leading = re.match(r"[@\[(]?([A-Z][a-z]+(?: [A-Z][a-z]+)?)[\])]?(?::| will |(?<=[a-z]) to [a-z])", task)
    # "Talk to legal" names nobody, but after "Action:" a name is what people write.
    owner = known or (leading[1] if leading and (labelled or " to " not in leading[0]) else None)
    if not owner and not labelled:
        return None
    return Item(Work("commitment", owner, _due(passage, sentence)), ended=bool(segment.ticked))


def _is_stuck(sentence: Sentence) -> bool:
    label, _, state = sentence.text.partition(": ")
    return label.casefold() in ("status", "state", "labels", "flagged") and bool(
        re.search(r"\b(?:blocked|on hold|impediment)\b", state, re.IGNORECASE)
    )


def _assignee(passage: Passage) -> str | None:
    fields = (part.text.partition(": ") for part in passage.parts if part.role == "field")
    name = next((value for label, _, value in fields if label.casefold() == "assignee"), None)
    return next((known for _, known in names_in(name, passage.people)), name) if name else None


def _due(passage: Passage, sentence: Sentence) -> date | None:
    found = find_values(sentence.text, Clock(sentence.part.at, passage.date_order))
    days = (bounds(each.value) for each in found if each.value.type == "date")
    return next((day[1] for day in days if day and day[1] >= sentence.part.at.date()), None)
