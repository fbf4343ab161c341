"""Which decisions and changes are too small or too unsure to stand above the thread."""

import re
from datetime import timedelta

from nightwiki.digest.morning import Morning
from nightwiki.digest.wording import day_in
from nightwiki.model.fact import Answer, Fact
from nightwiki.reconciling.subjects import GENERAL

SLIP = timedelta(hours=1)
FEW_WORDS = 8
_DETAILS = {"text", "yes-no"}
_ALWAYS_NEWS = {"date", "number", "person", "time"}
_REVIEW_TOOLS = {"figma", "github"}
"""Every message there is a comment on a piece of work."""


def is_detail(answer: Answer) -> bool:
    """Neither a day, an amount, a person nor a name."""
    return answer.value.type in _DETAILS


def is_hearsay(morning: Morning, fact: Fact) -> bool:
    """Said once in passing, and hard to follow for someone who was not there: about no subject, or a question."""
    unclear = morning.name_of(fact.subject) == GENERAL or is_only_asked(fact)
    return unclear and _is_in_passing(morning, fact)


def is_only_asked(fact: Fact) -> bool:
    return len(fact.citations) == 1 and fact.citations[0].quote.endswith("?")


def was_a_slip(morning: Morning, old: Answer) -> bool:
    """A remark that was put right at once. The team never went by it."""
    brief = old.valid_to is not None and old.valid_to - old.valid_from <= SLIP
    return brief and all(map(morning.is_message, old.citations))


def is_minor_change(morning: Morning, fact: Fact, old: Answer) -> bool:
    """A list or description in chat is touched up, and most of its words stay, or the reader saw no news in it."""
    in_chat = _is_in_passing(morning, fact) and all(map(morning.is_message, old.citations))
    if in_chat and fact.answers[0].headline == "" and fact.answers[0].value.type not in _ALWAYS_NEWS:
        return True
    was, now = (set(re.findall(r"\w+", each.value.text.casefold())) for each in (old, fact.answers[0]))
    return in_chat and _is_wordy(old) and len(was & now) > len(was | now) / 2


def echoes(morning: Morning, fact: Fact, other: Fact) -> bool:
    """Whether a detail only follows another answer of its record: the two they replace came in one message too."""
    if not (is_detail(fact.answers[0]) and fact.replaced and other.replaced):
        return False
    ours, theirs = (each.replaced[-1].citations[0] for each in (fact, other))
    return ours.record == theirs.record and morning.is_message(ours)


def is_minor_decision(morning: Morning, fact: Fact) -> bool:
    """For an answer that replaces none that we knew. Without the reader's view, only a lone remark can be minor."""
    if fact.answers[0].headline is not None and fact.id not in morning.moves.corrected:
        return not fact.answers[0].headline
    if not _is_in_passing(morning, fact):
        return False
    answer, first = fact.answers[0], fact.citations[0]
    taken_up, cited = len(answer.citations) > 1, morning.cited[first.record]
    aside = first.source in _REVIEW_TOOLS or cited.is_comment or (cited.is_reply and not taken_up)
    if aside and (is_detail(answer) or answer.value.type == "choice"):
        return True  # how a piece of work is done concerns those who do it
    if morning.read_locally:
        # This reader can take chatter for a decision, and has only the speaker's words to show.
        day = day_in(answer.value)
        return first.quote.endswith("?") or not (taken_up or (day and day > morning.today))
    return not taken_up and (is_detail(answer) or _is_wordy(answer))


def _is_in_passing(morning: Morning, fact: Fact) -> bool:
    return fact.mentions == 1 and morning.is_message(fact.citations[0]) and fact.id not in morning.moves.corrected


def _is_wordy(answer: Answer) -> bool:
    return len(answer.value.text.split()) > FEW_WORDS
