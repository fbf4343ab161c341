"""Names for the moments at which a rule matters, such as `before_deploy`."""

import re
from functools import cache

from nightwiki.reading.local.words import cue, stem
from nightwiki.values.scanning import words

_MOMENTS = {"before": "before", "pre": "before", "prior": "before", "ahead": "before", "after": "after"}
_MOMENTS |= {"post": "after", "once": "after", "following": "after"}
_MOMENTS |= dict.fromkeys(("on", "upon", "when", "whenever", "while", "during"), "on")
_ACTS = words(
    """announce apply approve archive book build call cancel change charge close commit delete deliver deploy drop edit
    email escalate execute export file finalise hire import install invoice issue launch meet merge migrate order pay
    post present print publish purchase push quote reboot rebase refund release remove renew reply resolve restart
    restore review rollback rotate save schedule send share ship sign submit tag test update upgrade upload write"""
)
_OTHER_FORMS = {"sent": "send", "paid": "pay", "built": "build", "submission": "submit", "publication": "publish"}
_OTHER_FORMS |= {"finalize": "finalise", "delivery": "deliver", "payment": "pay", "shipment": "ship"}
_LIGHT = words("run running do doing make making cut cutting start starting open opening hit hitting go going")
_SMALL = words(
    """a an the any every each all you your we our i my it its they them this that is are re ve ll m s be been being get
    gets have has ever even actually to of for on in into with from at out anything something"""
)
_NAMED = cue(r"(before|after|prior to|ahead of) ((?:[\w']+ ?){1,5})")
_CLAUSE = re.compile(r"(?:you|we|i|any|every|each)\b|\w{3,}ing\b", re.IGNORECASE)


def trigger_name(text: str) -> str:
    """The same for each way to say one moment. A name is its own name; text with no word in it has none."""
    said = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold())
    moment = [_MOMENTS[said.pop(0)]] if len(said) > 1 and said[0] in _MOMENTS else []
    named = [_root(word) for word in said if word not in _SMALL and word not in _LIGHT] or list(map(_root, said))
    return "_".join(moment + (named[:1] if named and named[0] in _ACTS else named))


def find_trigger(rule: str) -> str:
    """The moment that a rule names. "Before the table" is a place and "before noon" a time, so neither counts."""
    for match in _NAMED.finditer(rule):
        name = trigger_name(match[0])
        if _CLAUSE.match(match[2]) or (name.partition("_")[2] in _ACTS and not match[2].startswith("the ")):
            return "_".join(name.split("_")[:2])
    return ""


def _root(word: str) -> str:
    while word not in _acts() and stem(word) != word:
        word = stem(word)
    return _acts().get(word, word)


@cache
def _acts() -> dict[str, str]:
    """A stem such as "merg" is no name to show, so the common acts get their spelling back."""
    forms = {act: act for act in sorted(_ACTS)} | _OTHER_FORMS
    return {stem(form): act for form, act in forms.items()} | forms
