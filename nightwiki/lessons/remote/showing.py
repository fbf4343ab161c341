"""A session as the model sees it, within a size limit that the user's turns have first call on."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping
from itertools import groupby

from nightwiki.lessons.remote.markup import inert
from nightwiki.model.session import Session, Step, Turn
from nightwiki.reading.remote.markup import tag
from nightwiki.transcripts.cutting import cut

MOST_CHARACTERS = 80_000
USERS_SHARE = 0.85
SHORTEST_USER_TURN = 300
_DETAIL = ((6000, 2000, 400), (2000, 600, 200), (1000, 250, 80), (500, 120, 20))
"""Characters of an assistant's text, characters of a step's arguments or result, and steps to a turn."""
_GAP = 40
"""Room for the note of what is left out after a turn."""


def show_session(session: Session) -> str:
    turns = session.turns
    shown = _users_turns({index: inert(turn.text) for index, turn in enumerate(turns) if turn.role == "user"})
    shown |= _assistants_turns(turns, MOST_CHARACTERS - _size(shown.values()) - 3 * _GAP)
    lines = []
    for present, run in groupby(range(len(turns)), shown.__contains__):
        indexes = list(run)
        lines += [shown[index] for index in indexes] if present else [tag("left_out", f"{len(indexes)} turns")]
    return tag("session", "\n".join(lines), ending=session.ending)


def _users_turns(texts: Mapping[int, str]) -> dict[int, str]:
    """The longest are cut first, since they are mostly pasted. If that is not enough, the first and the latest stay."""
    room = int(MOST_CHARACTERS * USERS_SHARE)

    def within(most: int) -> dict[int, str]:
        return {index: tag("user", cut(text, most), turn=str(index)) for index, text in texts.items()}

    lengths = range(SHORTEST_USER_TURN, room)
    fitting = bisect_right(lengths, room, key=lambda most: _size(within(most).values()))
    order = list(texts)
    return _fill(within(lengths[max(fitting - 1, 0)]), [*order[:1], *reversed(order[1:])], room)


def _assistants_turns(turns: tuple[Turn, ...], room: int) -> dict[int, str]:
    indexes = [index for index, turn in enumerate(turns) if turn.role == "assistant"]
    # What the user replied to explains a correction, and the end shows what worked.
    answered = {index - 1 for index, turn in enumerate(turns) if turn.role == "user"} | {len(turns) - 1}
    order = sorted(indexes, key=lambda index: (index not in answered, -index))
    for detail in _DETAIL:
        shown = {index: _assistant(turns[index], *detail) for index in indexes}
        if _size(shown.values()) <= room:
            break
    return _fill(shown, order, room)


def _assistant(turn: Turn, characters: int, step_characters: int, most_steps: int) -> str:
    lines = [cut(inert(turn.text), characters)] if turn.text else []
    if len(turn.steps) > most_steps:
        lines.append(tag("left_out", f"{len(turn.steps) - most_steps} steps"))
    lines += [_step(step, step_characters) for step in turn.steps[-most_steps:]]
    return tag("assistant", "\n".join(lines))


def _step(step: Step, most: int) -> str:
    parts = {"arguments": step.arguments, "result": step.result}
    content = "".join(tag(name, cut(inert(text), most)) for name, text in parts.items() if text)
    return tag("step", content, tool=inert(step.tool)[:100], failed=step.failed)


def _fill(shown: Mapping[int, str], order: Iterable[int], room: int) -> dict[int, str]:
    kept = {}
    for index in order:
        if (size := _size([shown[index]])) <= room:
            kept[index] = shown[index]
            room -= size
    return kept


def _size(texts: Iterable[str]) -> int:
    return sum(len(text) + _GAP for text in texts)
