"""What a user asks for, and whether it is new work or the next step of the same."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from nightwiki.lessons.local import cues
from nightwiki.lessons.local.remarks import Remark
from nightwiki.lessons.local.steps import shorten
from nightwiki.lessons.phrases import read_phrase, without_asking
from nightwiki.model.session import Turn
from nightwiki.reading.local.words import cue, plain

LONGEST = 200
_POLITE_END = re.compile(r"(?:[ ,]+(?:please|pls|thanks|thx|for me|if you can))*[ ?.!:,]*$", re.IGNORECASE)
_POINTS_BACK = cue(r"^\w+(?: \w+)? (?:it|them|that|those|one)(?! \w+ (?:for|from|about))")
_ADJUSTS = cue(r"add|remove|include|mention|change|use|keep|make (?:it|them|the \w+ \w+er)|put(?! together)|redo")
_TURNS = cue(
    r"""(?:^|(?<=[.,;!] ))(?:(?:ok(?:ay)?|and|so|right|thanks|great|good|cool|can you|could you) )*(?:now|next)
    |separately|unrelated|different|another|new task|moving on|while you're|switching|other thing"""
)
_TAKES_NOTE = cue(
    r"""^\W*(?:noted|got it|understood|will do|ok(?:ay)?|sure|of course|thanks|thank you|sorry|i'm sorry|good to know)
    |noted|i(?:'ll| will| won't)|from now on|going forward|in (?:the )?future|next time"""
)
SHORT_ANSWER = 25


@dataclass(frozen=True)
class Request:
    remark: Remark
    line: str


def is_work(answer: Turn) -> bool:
    """Rather than the agent taking note of what it was told."""
    takes_note = len(answer.text.split()) < SHORT_ANSWER and _TAKES_NOTE.search(plain(answer.text))
    return bool(answer.steps or answer.text) and not takes_note


def find_request(remarks: Sequence[Remark], *, is_first: bool, is_answered: bool) -> Request | None:
    """`is_answered` is for a turn after which the agent did some work."""
    open_to = [remark for remark in remarks if not remark.is_private and read_phrase(remark.text).words]
    asking = [remark for remark in open_to if remark.kind == "request" and not cues.ANNOUNCES.match(remark.text)]
    if not asking and is_first:
        # A first turn is a request even when it reads as a question or a complaint, unless it came to teach.
        least = 0.15 if any(map(_only_teaches, remarks)) else 0
        rest = [each for each in open_to if each.chances["chat"] < 0.7 and not _only_teaches(each)]
        rest = [each for each in rest if each.chances["request"] >= least and not cues.ANNOUNCES.match(each.text)]
        asking = sorted(rest, key=lambda each: -each.chances["request"] - each.chances["question"] / 2)
    if not asking and is_first and is_answered:
        # Whatever it sounds like, it was taken as one.
        worded = (each for each in remarks if read_phrase(each.text).words and not _is_marked(each))
        asking = [
            each for each in worded if not cues.PRIVATE.search(plain(each.text)) and each.chances["personal"] < 0.9
        ]
    if not asking:
        return None
    chosen = next((each for each in asking if each.chances["request"] > 0.7), asking[0])
    line = _tidy(chosen.text)
    if is_first and (len(read_phrase(line).gist.split()) < 3 or _POINTS_BACK.match(line)):
        # "Can you put it together?" says what it wants only with the sentence beside it.
        others = [each for each in open_to if each is not chosen and each.chances["lesson"] < 0.5]
        beside = max(others[:4], key=lambda each: 1 - each.chances["chat"], default=None)
        line = f"{line}: {_tidy(beside.text)}" if beside and beside.chances["chat"] < 0.7 else line
    return Request(chosen, shorten(line[:1].upper() + line[1:], LONGEST))


def moves_on(request: Request, task: str) -> bool:
    """Such as "send it to Ana" and "add a total" go on with the task at hand."""
    own = read_phrase(request.line).gist.split()
    if _ADJUSTS.match(request.line) and not _TURNS.search(request.remark.text):
        return False
    if _POINTS_BACK.match(request.line) or not set(own) - set(read_phrase(task).gist.split()):
        return False
    return bool(_TURNS.search(request.remark.text)) or (len(own) >= 3 and request.remark.chances["request"] > 0.7)


def _only_teaches(remark: Remark) -> bool:
    return remark.chances["lesson"] > (0.3 if _is_marked(remark) else 0.8)


def _is_marked(remark: Remark) -> bool:
    return bool(cues.STANDING.search(remark.text) or cues.ANNOUNCES.search(remark.text))


def _tidy(text: str) -> str:
    return _POLITE_END.sub("", without_asking(cues.without_lead_in(without_asking(text)))) or text
