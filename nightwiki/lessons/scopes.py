"""The work that a rule's own words say it is for."""

import re
from functools import lru_cache

from nightwiki.lessons.lexicon import SMALL, kind_of
from nightwiki.lessons.phrases import is_verb, read_phrase
from nightwiki.reading.local.words import cue, plain, stem

_END = r"""(?=[,.;:!?(]| [-—–] |$| (?:always|never|please|should|must|needs?|ha(?:s|ve) to|gets?|go(?:es)?|is|are|use
    |keep|put|make|add|include|don't|do not|i want|i'd|not just|from now|going forward|starts?|ends?|with|by
    |as|too)\b)"""
_SPAN = rf"([^,.;:!?(]{{2,70}}?){_END}"
_SCOPES = tuple(
    cue(pattern)
    for pattern in (
        rf"""(?:when(?:ever)?|any ?time|(?:every|each) time|before|after|if)
        [ ](?:(?:you|we|i)(?:'re|'m| are)? (?:ever )?(?:ask(?: you)? (?:for|to) )?|(?=\w+ing\b)){_SPAN}""",
        rf"(?:in|for|on|across|to|with|of|before|after) (?:all|every|any)(?: of)? (?!time|cost|case|caps){_SPAN}",
        rf"(?:^|(?<=[.:;,] ))(?:all|every|any) (?!time|lower|upper|caps){_SPAN}",
        rf"^(?:for|in|on|with) (?!everything|anything|th(?:ese|ose)|future|the future|general|each|fact|that"
        rf"|this|now|second){_SPAN}",
        r"((?:any|every)thing (?:\w+ ){0,3}?(?:for|to|about|in) [^,.;:!?(]{2,40}?)" + _END,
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
_WORD = re.compile(r"[\w'-]+|[^\w\s]")
_OUGHT = ("should", "shouldn't", "must", "need", "always", "never", "needs", "go", "goes")
_ABOUT = ("for", "on", "about", "re", "regarding")
_WHEN = cue(r"use(?: this)?(?: skill)? when(?:ever)?|^when(?:ever)?")
_OWNED = frozenset(("their", "his", "her", "these", "those"))
_FUTURE = re.compile(r"\b(?:future|other|kind of|sort of)\b ?", re.IGNORECASE)


@lru_cache(maxsize=5_000)
def find_scope(rule: str) -> str:
    """For "cc me on all customer emails", "customer emails". Empty if the rule names none."""
    text = plain(rule[:600])
    spans = (_FUTURE.sub("", match[1]) for pattern in _SCOPES for match in pattern.finditer(text))
    return next((span for span in spans if read_phrase(span).gist), "")


def is_for_all_work(rule: str) -> bool:
    return bool(_ALL_WORK.search(plain(rule[:600])))


def reach_of(text: str, task: str) -> str:
    """The kind of work that a rule's words take it to, or that its task names in place of a request."""
    return find_scope(text) or find_work(text, task) or _kind_named(task)


def _kind_named(task: str) -> str:
    """As "writing release notes" does, or a skill's "Use when reviewing contracts"."""
    words = read_phrase(task).words
    if words and words[0].role == "verb" and words[0].text.endswith("ing"):
        return task
    return find_scope(task) if _WHEN.search(task) else ""


@lru_cache(maxsize=5_000)
def find_work(text: str, task: str = "") -> str:
    """The kind of work that the text speaks of: "Acme reports" in "keep Acme reports short".

    With a task, that is its own kind in the plural or as the subject, since "use tables" is not about making tables.
    """
    said = _WORD.findall(plain(text[:600]))
    own = [word.stem for word in read_phrase(task).words if word.role != "detail" and not word.is_name]
    found = []
    for place, word in enumerate(said):
        root, following = stem(word), "".join(said[place + 1 : place + 2]).casefold()
        is_plural = word.endswith("s") and not word.endswith(("ss", "us", "'s"))
        if kind_of(stem(following)) or not (place or is_plural):
            continue
        if task and _OWNED.intersection(each.casefold() for each in said[max(0, place - 2) : place]):
            continue
        if task:
            is_own = any(root == each or kind_of(root) & kind_of(each) for each in own)
            is_general = is_plural or (following.endswith("s") and _is_content(following) and not is_verb(following))
            if (is_own and kind_of(root) and is_general) or (is_plural and following in _OUGHT and kind_of(root)):
                return _noun_phrase(said, place)
        elif kind_of(root) or (is_plural and following in _OUGHT):
            named = _noun_phrase(said, place)
            is_placed = any(each.casefold() in _ABOUT for each in said[max(0, place - len(named.split()) - 1) : place])
            found.append((2 * (following in _OUGHT) + 2 * is_placed + is_plural + 2 * (" " in named), named))
    weight, best = max(found, key=lambda each: each[0], default=(0, ""))
    return best if weight > 1 else ""


def _noun_phrase(said: list[str], head: int) -> str:
    start, end = head, head + 1
    while start and _is_content(said[start - 1]) and not (start == 1 and _is_order(said[0])):
        start -= 1
    if said[end : end + 1] in (["for"], ["to"]):
        end += 1 + (said[end + 1 : end + 2] in (["the"], ["our"], ["my"]))
        named = end
        while end < min(len(said), named + 2) and _is_content(said[end]) and (end == named or said[end].istitle()):
            end += 1
        end = end if end > named and not is_verb(said[named]) else head + 1
    return " ".join(said[start:end])


def _is_content(word: str) -> bool:
    return word[0].isalpha() and word.casefold() not in SMALL and not word.endswith("n't")


def _is_order(word: str) -> bool:
    return is_verb(word) and not kind_of(stem(word))
