"""Message lists of OpenAI (Chat Completions, Responses) and Anthropic. They differ by key, so one walk reads all."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

from nightwiki.errors import UsageError
from nightwiki.model.session import Turn
from nightwiki.transcripts.content import blocks_of, result_text, text_of
from nightwiki.transcripts.conversation import Conversation
from nightwiki.transcripts.failures import evident_error
from nightwiki.transcripts.items import add_item, is_item
from nightwiki.transcripts.own_words import reason_for_rejecting

_ROLES = {
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("assistant", "ai", "model", "agent"), "assistant"),
    **dict.fromkeys(("tool", "function"), "tool"),
    **dict.fromkeys(("system", "developer"), "system"),
}
_NOT_TYPED = ("isMeta", "isCompactSummary", "isVisibleInTranscriptOnly")
_BUILT_IN_TOOL = re.compile("[A-Z][A-Za-z]+")
"""Claude Code words the errors of its own tools. Any other tool could imitate a refusal, and so speak as the user."""


class BadMessageError(UsageError):
    def __init__(self, index: int, cause: str) -> None:
        super().__init__(f"Message {index + 1} of the transcript cannot be read: {cause}.")
        self.index, self.cause = index, cause


def is_message(value: object) -> bool:
    """Whether it looks like an entry of a message list. A table of people has roles too, but no content."""
    if not isinstance(value, Mapping):
        return False
    speaks = any(key in value for key in ("content", "tool_calls", "function_call"))
    return (speaks and str(value.get("role")).strip().lower() in _ROLES) or is_item(value)


def turns_of(messages: Sequence[Mapping[str, Any]]) -> tuple[Turn, ...]:
    """Raises `UsageError`, naming the first message that cannot be read."""
    given: object = messages
    if isinstance(given, str | bytes) or not isinstance(given, Sequence):
        raise UsageError(f"A transcript is a list of messages, not {type(given).__name__}.")
    conversation = Conversation()
    for index, message in enumerate(messages):
        try:
            _add(conversation, message)
        except ValueError as error:
            raise BadMessageError(index, str(error)) from None
        except RecursionError:
            raise BadMessageError(index, "it is nested too deeply") from None
    return conversation.turns()


def _stamp(given: object) -> datetime | None:
    """A time without a zone could be hours off, and is no use for telling which of two is newer."""
    with suppress(ValueError):
        if (moment := datetime.fromisoformat(str(given))).tzinfo and 1900 <= moment.year <= 2999:
            return moment
    return None


def _add(conversation: Conversation, message: object) -> None:
    if not isinstance(message, Mapping):
        raise ValueError(f"it must be an object with a role and content, not {type(message).__name__}")
    conversation.now = _stamp(message.get("timestamp"))
    if message.get("role") is None:
        if not isinstance(message.get("type"), str) or message["type"].lower() in ("message", *_ROLES):
            raise ValueError("it has no role")
        add_item(conversation, message)
        return
    role = _ROLES.get(str(message["role"]).strip().lower())
    if role is None:
        raise ValueError(f"its role is {str(message['role'])[:40]!r}, not user, assistant, tool, system or developer")
    if message.get("isSidechain"):
        return
    if role == "user":
        _add_user(conversation, message)
    elif role == "assistant":
        _add_assistant(conversation, message)
    elif role == "tool":
        text = result_text(message.get("content"))
        failed = bool(message.get("is_error")) or message.get("status") == "error" or evident_error(text)
        conversation.answer(message.get("tool_call_id"), text, failed=failed, tool=message.get("name"))


def _add_user(conversation: Conversation, message: Mapping[str, Any]) -> None:
    if message.get("content") is None:
        raise ValueError("it has no content")
    texts = []
    for block in blocks_of(message["content"]):
        if not str(block.get("type")).endswith("tool_result"):
            texts.append(text_of(block))
            continue
        tool = _add_result(conversation, block)
        if block.get("is_error") and (_BUILT_IN_TOOL.fullmatch(tool) or message.get("toolDenialKind")):
            texts.append(reason_for_rejecting(result_text(block.get("content"))))
    if not any(message.get(flag) for flag in _NOT_TYPED):
        conversation.user_says(*texts)


def _add_assistant(conversation: Conversation, message: Mapping[str, Any]) -> None:
    for block in blocks_of(message.get("content") or message.get("refusal")):
        kind = str(block.get("type"))
        if kind.endswith("tool_use"):
            conversation.call(block.get("id"), _name(block), block.get("input"))
        elif kind.endswith("tool_result"):
            _add_result(conversation, block)
        else:
            conversation.assistant_says(text_of(block))
    calls = message.get("tool_calls") or []
    if not isinstance(calls, list | tuple) or not all(isinstance(call, Mapping) for call in calls):
        raise ValueError("its tool_calls must be a list of objects")
    for call in calls or ([{"function": message["function_call"]}] if message.get("function_call") else []):
        inner = call.get("function") or call.get("custom") or call
        name = _name(inner)
        conversation.call(call.get("id"), name, inner.get("arguments", inner.get("input", inner.get("args"))))


def _add_result(conversation: Conversation, block: Mapping[str, Any]) -> str:
    text = result_text(block.get("content"))
    flag = block.get("is_error")
    return conversation.answer(
        block.get("tool_use_id"), text, failed=evident_error(text) if flag is None else bool(flag)
    )


def _name(call: object) -> str:
    name = call.get("name") if isinstance(call, Mapping) else None
    if not name or not isinstance(name, str):
        raise ValueError("its tool call has no name")
    return name
