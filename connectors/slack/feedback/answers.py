"""What the bot says back. All that it repeats is made inert, and it mentions nobody."""

import re
from collections.abc import Callable

from connectors.slack.delivery.markup import to_mrkdwn
from connectors.slack.delivery.messages import Message
from connectors.slack.feedback.hints import DISMISS_EMOJI, SIDE_EMOJI
from connectors.slack.feedback.listening import Said, Tie
from nightwiki.digest.wording import LONGEST_NAME, clip, spans
from nightwiki.model.change import Change
from nightwiki.rulings import Ruling

LONGEST = 500
MOST_EFFECTS = 4
HELP = "Reply with an id from the digest and one of: `= the answer`, `not a conflict`, `wrong`, `mute`, `snooze`."


def confirmation(said: Said, ruling: Ruling) -> Message:
    correction = ruling.correction
    if correction.undone:
        lines = [f"*{correction.id} is undone* ({_name(correction.undone_by or '')}): {_echo(correction.words)}"]
    else:
        lines = [f"*Noted as {correction.id}* ({_name(correction.author)}): {_echo(correction.words)}"]
    lines += map(_echo, list(filter(None, map(_effect, ruling.changes)))[:MOST_EFFECTS])
    if said.order.verb == "wrong" and correction.kind == "mute":
        lines.append("That line repeats a ticket, which only its tracker can correct.")
    hint = None if correction.undone else f"To take it back, reply `undo {correction.id}`."
    message = _message(f"{correction.id} is {'undone' if correction.undone else 'noted'}", lines, hint)
    # An undo reopens a conflict under a new id, which can then be ruled on here.
    message.ids = [change.conflict.id for change in ruling.changes if change.conflict and change.kind == "opened"]
    return message


def refusal(who: str, reason: str, *, with_help: bool) -> Message:
    lines = [f"*Nothing was changed* for {_name(who)}. {_echo(reason)}"]
    return _message("Nothing was changed", lines, HELP if with_help else None)


def disagreement(tie: Tie, name_of: Callable[[str], str]) -> Message:
    def emoji(vote: Said) -> str:
        return SIDE_EMOJI[int(vote.order.words) - 1] if vote.order.words else DISMISS_EMOJI

    name = tie.votes[0].order.name
    votes = (f":{emoji(vote)}: from {_name(name_of(vote.user))}" for vote in tie.votes[:MOST_EFFECTS])
    lines = [f"*Nothing was changed*: the reactions on {name} disagree. {', '.join(votes)}."]
    return _message("Nothing was changed", lines, f"Take a reaction back, or reply `{name} = the answer`.")


def _effect(change: Change) -> str | None:
    if conflict := change.conflict:
        old = [f"{side.citations[0].place} still says {side.value.text}" for side in conflict.sides if side.outdated]
        if change.kind == "closed":
            return f"{conflict.id} is closed."
        return f"{conflict.id} is open: {'; '.join(old) or change.fact.value}."
    return f"{change.fact.id} is withdrawn." if change.kind == "withdrawn" else None


def _name(name: str) -> str:
    return _echo(name, LONGEST_NAME)


def _echo(text: str, most: int = LONGEST) -> str:
    # Without its scheme, an address is not turned into a link.
    return to_mrkdwn(spans(re.sub(r"\w*://", "", clip(text, most))), {})


def _message(fallback: str, lines: list[str], hint: str | None) -> Message:
    def text(written: str) -> dict[str, str | bool]:
        return {"type": "mrkdwn", "text": written, "verbatim": True}

    message = Message(fallback, [{"type": "section", "text": text(line)} for line in lines])
    message.blocks += [{"type": "context", "elements": [text(hint)]}] if hint else []
    return message
