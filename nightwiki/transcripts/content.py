"""A message's content, whether it is text or blocks."""

import json
from collections.abc import Mapping
from typing import Any

TEXT_BLOCKS = ("text", "input_text", "output_text", "refusal")


def blocks_of(content: object) -> list[Mapping[str, Any]]:
    if content is None:
        return []
    parts = content if isinstance(content, list | tuple) else [content]
    blocks: list[Any] = [{"text": part} if isinstance(part, str) else part for part in parts]
    for block in blocks:
        if not isinstance(block, Mapping):
            raise ValueError(f"its content must be text or a list of blocks, but holds {type(block).__name__}")
        if "type" not in block and "text" not in block:
            raise ValueError("a block of its content has no type")
    return blocks


def text_of(block: Mapping[str, Any]) -> str:
    """Nothing for thinking, images, documents and any other block that is not speech."""
    if block.get("type", "text") not in TEXT_BLOCKS:
        return ""
    text = block.get("text", block.get("refusal"))
    if not isinstance(text, str):
        raise ValueError("a text block of its content has no text")
    return text


def result_text(result: object) -> str:
    """Tools may return anything."""
    if result is None or isinstance(result, str):
        return result or ""
    if isinstance(result, list | tuple) and all(isinstance(part, Mapping) for part in result):
        return "\n".join(map(result_text, result))
    if isinstance(result, Mapping):
        kind = str(result.get("type"))
        if kind in TEXT_BLOCKS:
            return str(result.get("text") or "")
        if kind.endswith(("image", "image_url", "screenshot", "document", "input_file", "audio")):
            return f"[{kind}]"
        result = {key: value for key, value in result.items() if key != "encrypted_content"}
    return json.dumps(result, ensure_ascii=False, default=str, skipkeys=True)
