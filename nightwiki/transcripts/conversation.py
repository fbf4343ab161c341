"""Turns, put together from speech, calls and results in the order in which they came."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from nightwiki.model.session import Step, Turn
from nightwiki.transcripts.cutting import cut_arguments, cut_result
from nightwiki.transcripts.own_words import own_words


@dataclass
class _Call:
    id: str
    tool: str
    arguments: str
    result: str = ""
    failed: bool = False


@dataclass
class _Draft:
    role: Literal["user", "assistant"]
    texts: list[str] = field(default_factory=list)
    calls: list[_Call] = field(default_factory=list)
    at: datetime | None = None


class Conversation:
    """An assistant's turn is what it said and the calls that followed. Speech after a call starts the next."""

    def __init__(self) -> None:
        self._drafts: list[_Draft] = []
        self._waiting: list[_Call] = []
        self.now: datetime | None = None

    def user_says(self, *texts: str) -> None:
        if own := [words for text in texts if (words := own_words(text))]:
            self._drafts.append(_Draft("user", own, at=self.now))

    def assistant_says(self, text: str) -> None:
        if text := text.strip():
            self._assistant(anew=bool(self._drafts and self._drafts[-1].calls)).texts.append(text)

    def call(self, call_id: object, tool: str, arguments: object) -> None:
        call = _Call(str(call_id or ""), tool, cut_arguments(arguments))
        self._assistant().calls.append(call)
        self._waiting.append(call)

    def answer(self, call_id: object, result: str, *, failed: bool, tool: object = None) -> str:
        """Join a result to its call, and name that call's tool. One whose call was trimmed away is a step alone."""
        name = tool if isinstance(tool, str) else ""
        if (index := self._index(str(call_id or ""), name)) is None:
            self.call(call_id, name or "unknown", None)
            index = -1
        call = self._waiting.pop(index)
        call.result, call.failed = cut_result(result.strip()), failed
        return call.tool

    def turns(self) -> tuple[Turn, ...]:
        return tuple(
            Turn(
                draft.role,
                _storable("\n\n".join(draft.texts)),
                tuple(
                    Step(_storable(call.tool), _storable(call.arguments), _storable(call.result), call.failed)
                    for call in draft.calls
                ),
                draft.at,
            )
            for draft in self._drafts
        )

    def _index(self, call_id: str, tool: str) -> int | None:
        """Ids may be absent or used again, so the latest turn's calls come first, in their order."""
        latest = next((draft.calls for draft in reversed(self._drafts) if draft.calls), [])
        fitting = [
            index
            for index, call in enumerate(self._waiting)
            if (call.id == call_id if call_id and call.id else tool in ("", call.tool))
        ]
        recent = (index for index in fitting if any(self._waiting[index] is call for call in latest))
        return next(recent, fitting[-1] if fitting else None)

    def _assistant(self, *, anew: bool = False) -> _Draft:
        if anew or not self._drafts or self._drafts[-1].role == "user":
            self._drafts.append(_Draft("assistant"))
        return self._drafts[-1]


def _storable(text: str) -> str:
    """JSON can carry NULs and halves of surrogate pairs, which databases refuse."""
    return text.replace("\0", "").encode(errors="replace").decode()
