"""The work that a rule's own words say it is for."""

import re
from functools import lru_cache

from nightwiki.lessons.phrases import read_phrase
from nightwiki.reading.local.words import cue, plain

_END = r"""(?=[,.;:!?(]| [-—–] |$| (?:always|never|please|should|must|needs?|ha(?:s|ve) to|gets?|go(?:es)?|is|are|use
    |keep|put|make|add|include|don't|do not|i want|i'd|not just|from now|going forward|starts?|ends?|with|by|as|too)\b)"""
_SPAN = rf"([^,.;:!?(]{{2,70}}?){_END}"
_SCOPES = tuple(
    cue(pattern)
    for pattern in (
        rf"""(?:when(?:ever)?|any ?time|(?:every|each) time|before|after|if)
         (?:(?:you|we|i)(?:'re|'m| are)? (?:ever )?(?:ask(?: you)? (?:for|to) )?|(?=\w+ing\b)){_SPAN}""",
        rf"(?:in|for|on|across|to|with|of|before|after) (?:all|every|any)(?: of)? (?!time|cost|case|caps){_SPAN}",
        rf"(?:^|(?<=[.:;,] ))(?:all|every|any) (?!time){_SPAN}",
        rf"^(?:for|in|on|with) (?!future|the future|general|fact|that|this|now|second){_SPAN}",
        r"(anything (?:\w+ ){0,3}?(?:for|to|about|in) [^,.;:!?(]{2,40}?)" + _END,
        r"^((?:[\w'-]+ ){0,4}?[\w'-]+s) (?:should|must|always|never|need|have to|go|get|are)",
    )
)
_ALL_WORK = cue(
    r"""(?:in|for|on|with|across|to) (?:everything|anything)(?: (?:you|we|i) (?:do|write|produce|send me|ask)\w*
    | else)?(?! (?:you|that|for|to|about|in|over|under|above|going)\b| \w+(?:ed|ing)\b)|everywhere|across the board
    |(?:whatever|no matter(?: what)?|regardless of)(?: the)? (?:task|topic|job|project|subject|we're \w+|i ask)
    |(?:all|every|any|each)(?: of)?(?: your| our| my)? (?:answers?|responses?|conversations?|chats?|tasks?)(?! to| for)
    |all (?:of )?(?:your|my|our) (?:work|replies|output|writing)|(?:talk|speak|answer|reply|respond)\w* (?:to )?me
    |call me|address me|^(?:everything|anything) you (?:do|write|produce)(?! for| to| about| in)"""
)
_FUTURE = re.compile(r"\b(?:future|other|kind of|sort of)\b ?", re.IGNORECASE)


@lru_cache(maxsize=5_000)
def find_scope(rule: str) -> str:
    """For "cc me on all customer emails", "customer emails". Empty if the rule names none."""
    text = plain(rule[:600])
    spans = (_FUTURE.sub("", match[1]) for pattern in _SCOPES for match in pattern.finditer(text))
    return next((span for span in spans if read_phrase(span).gist), "")


def is_for_all_work(rule: str) -> bool:
    return bool(_ALL_WORK.search(plain(rule[:600])))
