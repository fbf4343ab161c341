"""What one person asks of another, while nobody has done or declined it."""

import re
from dataclasses import dataclass

from nightwiki.model.claim import Quote
from nightwiki.reading.local.owners import names_in
from nightwiki.reading.local.replies import Talk
from nightwiki.reading.local.sentences import Sentence
from nightwiki.reading.local.words import cue, naming_words

SURE = 0.6
SURE_OF_ANYONE = 0.7
"""That it is a request or a question, which the classifier confuses."""
AT_ALL = 0.15

_ASKED = cue(
    r"""(?:can|could|would|will) (?:you|u)|please|pls|plz|(?:you|u) mind|mind \w+ing|any chance|need (?:you|your)
    |can (?:i|we) (?:get|have)"""
)
_OF_ANYONE = cue(r"(?:can|could|would|will|need) (?:some|any)(?:one|body)|any(?:one|body) (?:able|free) to")
_GREETING = re.compile(r"\W*(?:(?:hi|hey|hello|also|and|so|ok)\W+)?", re.IGNORECASE)
_WILL_DO = re.compile(
    r"\W*(?:(?:ok|okay|sure|yes|yep|yeah)\W+)?(?:will do|on it|i will|i'll do (?:it|that)|can do|leave it with me)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Request:
    of: str | None
    promise: Quote | None = None


def find_request(talk: Talk, sentence: Sentence) -> Request | None:
    text, part, index = sentence.text, sentence.part, sentence.segment.part
    if _OF_ANYONE.search(text):
        asked, sure = None, SURE_OF_ANYONE
    elif _ASKED.search(text) and (asked := _addressee(talk, sentence)):
        sure = SURE
    else:
        return None
    if (
        len(naming_words(text)) < 3
        or sentence.chance("request") < AT_ALL
        or sentence.chance("request", "question") < sure
    ):
        return None
    open_to_all = asked is None or talk.passage.shape == "thread"
    for later, reply in enumerate(talk.passage.parts[index + 1 :], index + 1):
        if reply.author == asked or (open_to_all and reply.author != part.author and not reply.bot):
            # Between unthreaded messages, only the very next one is surely a reply to this.
            said = talk.of_part(later)[:1] if talk.passage.shape == "thread" or later == index + 1 else []
            promised = said and _WILL_DO.match(said[0].text) and len(said[0].text.split()) <= 10
            return Request(reply.author, Quote(later, said[0].segment.text)) if promised else None
    return None if part.reactions else Request(asked)


def _addressee(talk: Talk, sentence: Sentence) -> str | None:
    """Whoever is named first, or last as in "could you check it, Ada?"."""
    text = sentence.text
    for (start, end), name in names_in(text, talk.passage.people):
        closes = text[:start].endswith((", ", ", @", " @")) and not any(map(str.isalnum, text[end:]))
        if name != sentence.part.author and (_GREETING.fullmatch(text, 0, start) or closes):
            return name
    return None
