"""Claude Code's logs: a line an event, each naming the one before it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from connectors.importer import ExportFile, Skipped
from connectors.transcripts.found import Found, time_of
from connectors.transcripts.json_values import Value
from connectors.transcripts.message_lists import turns_of_lines
from nightwiki.config.settings import Settings
from nightwiki.transcripts import BadMessageError, is_message, turns_of

_KEPT = ("isMeta", "isCompactSummary", "isVisibleInTranscriptOnly", "toolDenialKind", "timestamp")
_BOOKKEEPING = ("summary", "file-history-snapshot", "queue-operation")


def is_event(data: Any) -> bool:
    if not isinstance(data, dict) or "role" in data or "messages" in data:
        return False
    return data.get("type") in _BOOKKEEPING or (
        data.get("type") in ("user", "assistant") and isinstance(data.get("message"), dict)
    )


def read_log(file: ExportFile, values: Sequence[Value], settings: Settings) -> Iterator[Found | Skipped]:
    events: dict[str, Value] = {}
    for value in values:
        if not isinstance(value.data, dict):
            yield Skipped(f"{file.origin}:{value.line}", "not a JSON object")
        elif not value.data.get("isSidechain"):
            events.setdefault(str(value.data.get("uuid") or f"line {value.line}"), value)
    # A resumed session goes on under another sessionId, so the chain decides where there is one.
    session_of: dict[str, str] = {}
    sessions: dict[str, dict[str, Value]] = defaultdict(dict)
    continues: dict[str, str] = {}
    stated = ""
    for key, event in events.items():
        stated = str(event.data.get("sessionId") or stated)
        session_of[key] = continues.setdefault(stated, session_of.get(_parent(event.data), stated))
        sessions[session_of[key]][key] = event
    spoken = [each for each in sessions.values() if any(_message(event.data) is not None for event in each.values())]
    if not spoken:
        yield Skipped(file.origin, "a subagent's log, or one with no conversation", fault=False)
    for session in spoken:
        yield from _read_session(file, session, settings)


def _read_session(file: ExportFile, events: Mapping[str, Value], settings: Settings) -> Iterator[Found | Skipped]:
    abandoned = _abandoned(events)
    said = {key: message for key, event in events.items() if (message := _message(event.data)) is not None}
    lines = [Value(events[key].line, message) for key, message in said.items() if key not in abandoned]
    turns, faults = turns_of_lines(file, lines)
    yield from faults
    # Resuming copies the lines to a new file with a new sessionId. Their uuids stay.
    first = events[next((key for key, message in said.items() if _is_prompt(message)), next(iter(said)))]
    times = (time_of(events[key].data.get("timestamp"), settings) for key in reversed(said))
    at = next(filter(None, times), file.modified)
    identity = str(first.data.get("uuid") or first.data.get("sessionId") or "")
    yield Found(f"{file.origin}:{first.line}", at, turns, identity, revised=bool(abandoned))


def _abandoned(events: Mapping[str, Value]) -> set[str]:
    """A prompt that the user went back and replaced, with all that followed from it.

    Parallel calls and hooks fork the chain too, so being off the last line's chain is not enough.
    """
    follows: dict[str, str | None] = {}
    rivals: dict[str, list[str]] = defaultdict(list)
    for key, event in events.items():
        before = follows.get(str(event.data.get("parentUuid")))
        message = _message(event.data)
        prompt = event.data.get("type") == "user" and _is_prompt(message)
        if prompt and before:
            rivals[before].append(key)
        follows[key] = key if prompt or event.data.get("type") == "assistant" else before
    live: set[str] = set()
    key = next((key for key in reversed(list(events)) if follows[key] == key), "")
    while key in events and key not in live:
        live.add(key)
        key = _parent(events[key].data)
    abandoned: set[str] = set()
    for prompts in rivals.values():
        abandoned |= set(prompts) - (live.intersection(prompts) or {prompts[-1]})
    for key, event in events.items():
        if _parent(event.data) in abandoned:
            abandoned.add(key)
    return abandoned


def _parent(event: Mapping[str, Any]) -> str:
    return str(event.get("parentUuid") or event.get("logicalParentUuid") or "")


def _is_prompt(message: Any) -> bool:
    content = message.get("content") if isinstance(message, dict) else None
    if isinstance(content, list) and any(isinstance(block, dict) and "tool_use_id" in block for block in content):
        return False
    try:
        return [turn.role for turn in turns_of([message])] == ["user"]
    except BadMessageError:
        return False


def _message(event: Mapping[str, Any]) -> Any:
    """The event as an entry of a message list, or None if nobody spoke."""
    kind, attached = event.get("type"), event.get("attachment")
    if kind == "attachment" and isinstance(attached, dict) and attached.get("type") == "queued_command":
        # What the user typed while the agent was working.
        typed = attached.get("commandMode", "prompt") == "prompt" and _from_a_person(attached)
        return {"role": "user", "content": attached.get("prompt")} if typed and not attached.get("isMeta") else None
    message = event.get("message")
    if kind not in ("user", "assistant") and not is_message(message):
        return None
    if not isinstance(message, dict):
        return str(message)
    if event.get("isApiErrorMessage") or message.get("model") == "<synthetic>":
        return None
    kept = {key: event[key] for key in _KEPT if key in event}
    return {"role": kind} | message | kept | ({} if _from_a_person(event) else {"isMeta": True})


def _from_a_person(event: Mapping[str, Any]) -> bool:
    origin = event.get("origin")
    return not isinstance(origin, dict) or origin.get("kind", "human") == "human"
