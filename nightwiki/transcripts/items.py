"""The items of OpenAI's Responses API that are not messages."""

from collections.abc import Mapping
from typing import Any

from nightwiki.transcripts.content import result_text
from nightwiki.transcripts.conversation import Conversation
from nightwiki.transcripts.failures import evident_error, reports_error

_ARGUMENTS = ("arguments", "input", "action", "actions", "operation", "queries", "code")
_RESULTS = ("error", "output", "outputs", "results")
_SILENT = ("reasoning", "compaction", "item_reference", "mcp_list_tools", "mcp_approval_request")


def is_item(item: Mapping[str, Any]) -> bool:
    kind = item.get("type")
    return isinstance(kind, str) and (kind.endswith(("_call", "_call_output")) or kind in _SILENT)


def add_item(conversation: Conversation, item: Mapping[str, Any]) -> None:
    """Reasoning, and kinds that are yet to be invented, add nothing."""
    kind = item["type"]
    if kind.endswith("_call"):
        if kind in ("function_call", "custom_tool_call") and not item.get("name"):
            raise ValueError("its tool call has no name")
        tool = str(item.get("name") or kind.removesuffix("_call"))
        conversation.call(item.get("call_id") or item.get("id"), tool, _first(item, _ARGUMENTS))
        # Tools that the provider runs carry their own result.
        if _first(item, _RESULTS) is not None or item.get("status") == "failed":
            _answer(conversation, item)
    elif kind.endswith("_call_output"):
        _answer(conversation, item)
    elif kind == "mcp_approval_response" and not item.get("approve") and isinstance(item.get("reason"), str):
        conversation.user_says(item["reason"])


def _answer(conversation: Conversation, item: Mapping[str, Any]) -> None:
    result = _first(item, _RESULTS)
    text = result_text(result)
    parts = result if isinstance(result, list) else []
    failed = reports_error(item) or evident_error(text) or any(map(reports_error, parts))
    conversation.answer(item.get("call_id") or item.get("id"), text, failed=failed, tool=item.get("name"))


def _first(item: Mapping[str, Any], keys: tuple[str, ...]) -> Any:
    return next((item[key] for key in keys if item.get(key) is not None), None)
