"""Notion's rich text as Markdown and as plain text."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from itertools import groupby
from typing import Any
from urllib.parse import quote

from connectors.notion.convert import date_text, steady_link

Span = Mapping[str, Any]

_MARKS = (("code", "`"), ("strikethrough", "~~"), ("italic", "*"), ("bold", "**"))


def plain(spans: Iterable[Span] | None) -> str:
    return "".join(map(_words, spans or ()))


def markdown(spans: Iterable[Span] | None) -> str:
    # Notion splits a span wherever a colour or a comment starts, even inside a word.
    return "".join(_styled(plain(run), *style) for style, run in groupby(spans or (), _style))


def link(label: str, url: str) -> str:
    return f"[{label}]({quote(steady_link(url), safe=':/?#@!$&*+,;=%')})"


def date_range(date: Mapping[str, Any] | None) -> str:
    ends = [end for name in ("start", "end") if (end := (date or {}).get(name))]
    return date_text(map(datetime.fromisoformat, ends))


def _words(span: Span) -> str:
    if date := (span.get("mention") or {}).get("date"):
        return date_range(date)
    text: str = span.get("plain_text") or ""
    return f"${text}$" if span.get("type") == "equation" else text


def _style(span: Span) -> tuple[tuple[str, ...], str | None]:
    annotations = span.get("annotations") or {}
    return tuple(mark for name, mark in _MARKS if annotations.get(name)), span.get("href")


def _styled(text: str, marks: tuple[str, ...], href: str | None) -> str:
    if not (words := text.strip()):
        return text
    # Markdown takes no emphasis that starts or ends with a space.
    before, _, after = text.partition(words)
    for mark in marks:
        words = f"{mark}{words}{mark}"
    return before + (link(words, href) if href else words) + after
