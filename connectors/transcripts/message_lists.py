"""Files of message lists: one, a list of them, a conversation a line, or a message a line."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any

from connectors.importer import ExportFile, Skipped
from connectors.transcripts.found import Found, time_of
from connectors.transcripts.json_values import Value
from nightwiki.config.settings import Settings
from nightwiki.model.session import Turn
from nightwiki.transcripts import BadMessageError, is_message, turns_of

SHORTEST_UNIQUE_ID = 12
"""A shorter one may be a row's number, which another file uses again."""

_SESSION_IDS = ("session_id", "sessionId", "conversation_id", "thread_id")
_TIMES = ("created_at", "created", "started_at", "timestamp", "at")


def messages_in(data: Any) -> list[Any] | None:
    """A conversation's messages: a bare list, a request's `messages`, or a response's `input` and `output`."""
    if isinstance(data, dict):
        if isinstance(data.get("messages"), list):
            return list(data["messages"])
        if not isinstance(data.get("input"), list):
            return None
        data = data["input"] + (data["output"] if isinstance(data.get("output"), list) else [])
    return data if isinstance(data, list) and any(map(is_message, data)) else None


def conversations_in(value: Value) -> Sequence[Value]:
    return value.items if value.items and messages_in(value.data) is None else [value]


def read_lists(file: ExportFile, values: Sequence[Value], settings: Settings) -> Iterator[Found | Skipped]:
    loose: dict[str, list[Value]] = defaultdict(list)
    session = ""
    for place, value in enumerate(each for outer in values for each in conversations_in(outer)):
        where = f"{file.origin}:{value.line}"
        if (messages := messages_in(value.data)) is not None:
            try:
                turns = turns_of(messages)
            except BadMessageError as error:
                line = value.items[error.index].line if value.items else value.line
                yield Skipped(f"{file.origin}:{line}, message {error.index + 1}", _bad(error, "a session with "))
                continue
            about = value.data if isinstance(value.data, dict) else {}
            name = _first(about, (*_SESSION_IDS, "id"))
            # Of sessions with no time, the later in the file is the newer.
            at = _time([*messages[:-6:-1], about], settings) or file.modified + timedelta(milliseconds=place)
            yield _found(where, at, turns, name, messages)
        elif isinstance(value.data, dict) and value.data.keys() & {"role", "content", "type"}:
            session = _first(value.data, _SESSION_IDS) or session
            loose[session].append(value)
        else:
            yield Skipped(where, "neither a message nor a conversation")
    for name, lines in loose.items():
        turns, faults = turns_of_lines(file, lines)
        yield from faults
        at = _time([line.data for line in lines[:-6:-1]], settings) or file.modified
        yield _found(f"{file.origin}:{lines[0].line}", at, turns, name, [lines[0].data])


def turns_of_lines(file: ExportFile, lines: Sequence[Value]) -> tuple[tuple[Turn, ...], list[Skipped]]:
    """With a message a line, a bad line costs only itself."""
    try:
        return turns_of([line.data for line in lines]), []
    except BadMessageError:
        sound, faults = [], []
    for line in lines:
        try:
            turns_of([line.data])
            sound.append(line.data)
        except BadMessageError as error:
            faults.append(Skipped(f"{file.origin}:{line.line}", _bad(error)))
    return turns_of(sound), faults


def _found(where: str, at: datetime, turns: tuple[Turn, ...], name: str, messages: Sequence[Any]) -> Found:
    begun = _first(messages[0], _TIMES) if messages else ""
    return Found(where, at, turns, name or begun, revised=len(name) >= SHORTEST_UNIQUE_ID)


def _bad(error: BadMessageError, holder: str = "") -> str:
    return f"{holder}a bad message: {error.cause}"


def _first(data: Mapping[str, Any], keys: Sequence[str]) -> str:
    return next((str(data[key]) for key in keys if data.get(key) not in (None, "")), "")


def _time(holders: Sequence[Mapping[str, Any]], settings: Settings) -> datetime | None:
    return next(
        (at for holder in holders for key in ("updated_at", *_TIMES) if (at := time_of(holder.get(key), settings))),
        None,
    )
