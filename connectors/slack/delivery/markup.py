"""Text as mrkdwn in which nothing that people wrote can ping, link or format."""

import re
from collections.abc import Mapping

from nightwiki.digest.lines import Span, Text

LONGEST_TEXT = 2800
"""Slack allows 3,000 characters in a block's text."""
# Slack has no escape for its formatting marks, so they become look-alikes.
_INERT = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "*": "∗", "~": "∼", "`": "ʼ"})
_ITALIC = re.compile(r"(?<![^\W_])_|_(?![^\W_])")


def inert(text: str) -> str:
    return _ITALIC.sub("ˍ", text.translate(_INERT))


def size(text: str) -> int:
    """In bytes, which is no less than any count of characters that Slack may use."""
    return len(text.encode())


def to_mrkdwn(text: Text, users: Mapping[str, str]) -> str:
    """`users` are the ids of those who may be mentioned, by name. Too long a text loses its end, never half a link."""
    written = ""
    for span in text:
        piece = _span(span, users)
        if size(written + piece) > LONGEST_TEXT:
            return written + "…"
        written += piece
    return written


def _span(span: Span, users: Mapping[str, str]) -> str:
    if span.mention and span.text in users:
        return f"<@{users[span.text]}>"
    if span.url:
        return f"<{span.url.replace('&', '&amp;')}|{inert(span.text)}>"
    return f"*{inert(span.text)}*" if span.strong else inert(span.text)
