"""The lessons in one turn."""

from collections.abc import Sequence
from dataclasses import dataclass

from nightwiki.lessons.lexicon import kind_of
from nightwiki.lessons.local import cues
from nightwiki.lessons.local.remarks import Remark
from nightwiki.lessons.phrases import is_verb, read_phrase
from nightwiki.lessons.scopes import find_scope, find_work, is_for_all_work
from nightwiki.lessons.triggers import find_trigger
from nightwiki.model.session import Lesson
from nightwiki.reading.local.words import cue, plain

SURE = 0.45
PROMPTED = 0.2
"""Enough where something beside the sentence says that there is a lesson here."""
LONGEST = 400
FEWEST_WORDS = 6
_FIXES_A_FIGURE = cue(r"(?:is|was|it's|its|be) \W?\d[\d.,:]*\w*,? not \W?\d\S*|my (?:bad|mistake)|typo|i meant")
_BESIDES = cue(r"^(?:oh,? )?(?:also|and|plus)")
_LEANS = cue(
    r"""^(?:that|those|otherwise|instead|same(?! rules)|so|because|not|just|e\.g|like|this (?:applies|goes
    |is)|they need)
    |(?:do|did|does|remember|use|keep|like|want|make|with) (?:that|this|so|those)(?= ?[,.!]|$| again| for| in
    | every| from
    | the default)|(?:that|this) way|the same|instead(?! of)|one of (?:those|them)"""
)
_REMARKS_ON = cue(r"^(?:you(?:'ve)? (?:\w+ed|put|left|wrote|sent|made|didn't)|(?:this|that) isn't|that's|too)[^,;]*$")
_OBJECTS = cue(r"^(?:no|nope|nah|not|hm+|ugh|wrong|almost|nearly|close)|but|though|too \w+|instead|rather")
_PROMISES = cue(r"from now on|going forward|in (?:the )?future|next time|i(?:'ll| will) (?:remember|always)|in mind")


@dataclass(frozen=True)
class Exchange:
    """A user's turn, and what the agent answered."""

    turn: int
    text: str
    remarks: Sequence[Remark]
    answer: str


def find_lessons(exchange: Exchange, places: range, task: str, *, reacts: bool = False) -> list[Lesson]:
    """Among the remarks at `places`. `task` is empty while the user has asked for nothing.

    `reacts` is for a turn that follows the agent's work and asks for no other.
    """
    remarks, excepted = exchange.remarks, _excepted(exchange.remarks)
    groups: list[list[Remark]] = []
    open_to = [each for each in places if each not in excepted]
    found = _teaching(exchange, open_to)
    for place in sorted({*found, *(_correcting(exchange, open_to, bool(found)) if reacts else ())}):
        remark = remarks[place]
        last = remarks[place - 1] if place - 1 in places and place - 1 not in excepted else None
        follows = bool(groups) and groups[-1][-1] is last
        if not last or not _belong_together(exchange.text, last, remark, both_teach=follows):
            groups.append([remark])
        elif follows:
            groups[-1].append(remark)
        else:
            groups.append([remark] if last.kind == "chat" or last.is_private else [last, remark])
    quotes = [exchange.text[group[0].span.start : group[-1].span.end] for group in groups]
    around = " ".join(remark.text for remark in remarks if not remark.is_private)
    work = task or find_scope(around) or find_work(around)
    is_general = any(is_for_all_work(each.text) for each in remarks if _LEANS.search(each.text))
    return [_lesson(exchange.turn, each, work, is_general) for each in quotes if _says_something(each)]


def _teaching(exchange: Exchange, places: list[int]) -> list[int]:
    chances = {place: _chance(exchange.remarks[place]) for place in places}
    found = [place for place in places if chances[place] >= SURE]
    objects = exchange.turn > 0 and any(_OBJECTS.search(plain(each.text)) for each in exchange.remarks[:2])
    if not found and (objects or _PROMISES.search(exchange.answer[:300])):
        best = max(places, key=chances.__getitem__, default=None)
        if best is not None and chances[best] >= PROMPTED and exchange.remarks[best].kind != "chat":
            return [best]
    return found


def _correcting(exchange: Exchange, places: list[int], teaches: bool) -> list[int]:
    """People correct by giving a reason or a piece of news, which reads as no instruction out of its place.

    A false lesson costs little, since it comes back only for the same work.
    """
    said = [place for place in places if _may_correct(exchange.remarks[place])]
    length = sum(len(exchange.remarks[place].text.split()) for place in said)
    return said if teaches or (length >= FEWEST_WORDS and exchange.answer) else []


def _may_correct(remark: Remark) -> bool:
    chances, text = remark.chances, plain(remark.text)
    is_aside = chances["chat"] + chances["question"] > 0.6 or (text.endswith("?") and chances["lesson"] < PROMPTED)
    return not (remark.is_private or is_aside or _FIXES_A_FIGURE.search(text) or chances["request"] > 0.7)


def _chance(remark: Remark) -> float:
    if remark.is_private or remark.kind == "question":
        return 0.0
    chance = remark.chances["lesson"]
    is_marked = any(each.search(plain(remark.text)) for each in (cues.STANDING, cues.HEREAFTER, cues.ANNOUNCES))
    return min(1.0, chance * SURE / PROMPTED) if is_marked and remark.kind != "chat" else chance


def _excepted(remarks: Sequence[Remark]) -> set[int]:
    """An exception for this once covers its whole turn, but for what is plainly meant to last."""
    said = [plain(remark.text) for remark in remarks]
    if not any(map(cues.ONCE.search, said)):
        return set()
    if all(_BESIDES.match(text) for text in said if cues.ONCE.search(text)):
        return {place for place, text in enumerate(said) if cues.ONCE.search(text) and not cues.HEREAFTER.search(text)}
    lasting = (cues.HEREAFTER if cues.ONCE.search(text) else cues.STANDING for text in said)
    return {place for place, pattern in enumerate(lasting) if not pattern.search(said[place])}


def _belong_together(text: str, first: Remark, second: Remark, *, both_teach: bool) -> bool:
    if text[first.span.end : second.span.start].strip() or second.span.end - first.span.start > LONGEST:
        return False
    before, own = (cues.without_lead_in(plain(each.text)) for each in (first, second))
    if _LEANS.search(own) or not read_phrase(own).words:
        return True
    # A reason or a complaint is no rule alone.
    is_listed = "\n" in text[first.span.end : second.span.start]
    return both_teach and not is_listed and not (_directs(before) and _directs(own))


def _directs(text: str) -> bool:
    if _REMARKS_ON.match(text):
        return False
    if is_for_all_work(text) or find_scope(text):
        return True
    opens = any(cues.OPENINGS[name].match(text) for name in ("manner", "ban")) or is_verb(text.split(" ")[0])
    return opens or any(cues.MARKS[name].search(text) for name in ("standing", "norm", "habit", "limit", "asks"))


def _says_something(quote: str) -> bool:
    return any(map(str.isdigit, quote)) or bool(read_phrase(cues.without_lead_in(quote)).words)


def _lesson(turn: int, quote: str, work: str, is_general: bool) -> Lesson:
    text = cues.without_lead_in(" ".join(quote.split()))
    first = text.split()[0].rstrip(",")
    if first.replace("'", "").isalpha() and first.islower():
        text = text[0].upper() + text[1:]
    trigger = find_trigger(text)
    # Said before any request, a standing rule that names no work, moment or party can only mean all work.
    names_nothing = not any(word.is_name or kind_of(word.stem) for word in read_phrase(text).words)
    is_unbound = not (work or trigger) and names_nothing and cues.STANDING.search(quote)
    return Lesson(
        turn, quote, text, "" if is_general or is_for_all_work(quote) or is_unbound else work or text, trigger
    )
