"""The reasons that `why` gives for what was left out."""

from dataclasses import dataclass

from nightwiki.model import claim


@dataclass(frozen=True, slots=True)
class Refusal:
    test: claim.Refusal
    reason: str


PERSONAL = Refusal("personal", "It is about someone's health, pay, performance or absence.")
UNACCEPTED = Refusal("not supported", "It is a proposal that nobody accepted.")
SET_ASIDE = Refusal("not supported", "It stands under a heading of options, examples or observations.")
PAST = Refusal("too old", "Its date had passed when it was written.")
NOTHING = Refusal("not useful", "It holds no figure, name, rule or decision.")
_ASKING = Refusal("not supported", "It asks, and does not say.")
_UNDER_WAY = Refusal("not lasting", "It tells of work in progress.")
BY_STANCE = {
    "question": _ASKING,
    "request": _ASKING,
    "guess": Refusal("not supported", "It is a guess."),
    "proposal": UNACCEPTED,
    "history": Refusal("too old", "It tells how things used to be."),
    "report": Refusal("not lasting", "It reports one event or measurement."),
    "detail": Refusal("not lasting", "It explains a detail in passing."),
    "blocker": _UNDER_WAY,
    "commitment": _UNDER_WAY,
    "chatter": Refusal("not useful", "It is small talk."),
    "personal": PERSONAL,
}
