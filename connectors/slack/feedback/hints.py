"""How the digest says that it takes rulings."""

from nightwiki.digest.lines import Span, Text
from nightwiki.digest.wording import LONGEST_NAME, clip, spans

SIDE_EMOJI = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
DISMISS_EMOJI = "x"


def how_to_settle(conflict: str, sides: int) -> Text:
    *first, last = (f":{name}:" for name in SIDE_EMOJI[:sides])
    react = f"React {', '.join(first)} or {last} for the side that is right, or :{DISMISS_EMOJI}: for not a conflict."
    return spans(react, " Or reply ", Span(f"{conflict} = the answer", strong=True), ".")


def how_to_object(name: str) -> Text:
    wrong, mute, snooze = (
        Span(f"{clip(name, LONGEST_NAME)} {verb}", strong=True) for verb in ("wrong", "mute", "snooze")
    )
    return spans("For any line, reply with its id, as in ", wrong, ", ", mute, " or ", snooze, ".")
