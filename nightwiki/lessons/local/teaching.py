"""The lessons in one turn."""

from collections.abc import Sequence

from nightwiki.lessons.local import cues
from nightwiki.lessons.local.remarks import Remark
from nightwiki.lessons.phrases import read_phrase
from nightwiki.lessons.scopes import find_scope, is_for_all_work
from nightwiki.lessons.triggers import find_trigger
from nightwiki.model.session import Lesson
from nightwiki.reading.local.words import cue, plain

SURE = 0.4
LONGEST = 400
_LEANS = cue(
    r"""^(?:that|this|those|these|they|otherwise|instead|same|so|because|just|only|not|e\.g|like|it(?:'s| is))
    |(?:do|did|does|remember|use|keep|like|want) (?:that|this|so|those)(?= ?[,.!]|$| again| for| in| every| from)
    |(?:that|this) way|the same|instead(?! of)"""
)


def find_lessons(turn: int, text: str, remarks: Sequence[Remark], task: str | None) -> list[Lesson]:
    """`task` is None when the user has asked for nothing yet."""
    excepted = _excepted(remarks)
    groups: list[list[Remark]] = []
    for place, remark in enumerate(remarks):
        if place in excepted or not teaches(remark):
            continue
        last = remarks[place - 1] if place and place - 1 not in excepted else None
        if last and _belong_together(text, last, remark):
            if groups and groups[-1][-1] is last:
                groups[-1].append(remark)
                continue
            if last.kind != "chat" and not last.is_private:
                groups.append([last, remark])
                continue
        groups.append([remark])
    quotes = (text[group[0].span.start : group[-1].span.end] for group in groups)
    return [_lesson(turn, quote, task) for quote in quotes if read_phrase(cues.without_lead_in(quote)).words]


def teaches(remark: Remark) -> bool:
    return remark.chances["lesson"] >= SURE and not remark.is_private


def _excepted(remarks: Sequence[Remark]) -> set[int]:
    """ "Just this once" covers its whole turn, but for what is plainly meant to last."""
    said = [plain(remark.text) for remark in remarks]
    if not any(map(cues.ONCE.search, said)):
        return set()
    return {place for place, text in enumerate(said) if not cues.STANDING.search(text)} | {
        place for place, text in enumerate(said) if cues.ONCE.search(text) and not cues.HEREAFTER.search(text)
    }


def _belong_together(text: str, first: Remark, second: Remark) -> bool:
    if text[first.span.end : second.span.start].strip() or second.span.end - first.span.start > LONGEST:
        return False
    own = cues.without_lead_in(plain(second.text))
    return bool(_LEANS.search(own)) or len(read_phrase(own).words) < 2


def _lesson(turn: int, quote: str, task: str | None) -> Lesson:
    text = cues.without_lead_in(" ".join(quote.split()))
    if text.split()[0].isalpha() and text.split()[0].islower():
        text = text[0].upper() + text[1:]
    scope = "" if is_for_all_work(quote) else task or find_scope(text) or text
    return Lesson(turn, quote, text, scope, find_trigger(text))
