"""GitHub's Markdown, without what its readers never see."""

import re

_OPENING = re.compile(r"^[ \t>]*(`{3,}(?![^\n]*`)|~{3,})|`[^`\n]+`|<!--", re.M)
_UNANSWERED = re.compile(r"^### [^\n]+\n+_No response_[ \t]*$", re.M)


def visible(body: str | None) -> str:
    """Without a template's hidden comments and a form's unanswered questions. Code is left alone."""
    text = (body or "").replace("\r\n", "\n").replace("\r", "\n")
    shown = _UNANSWERED.sub("", _without_comments(text))
    return (shown if shown == text else re.sub(r"\n(?:[ \t]*\n){2,}", "\n\n", shown)).lstrip("\n").rstrip()


def _without_comments(text: str) -> str:
    kept: list[str] = []
    start = position = 0
    while match := _OPENING.search(text, position):
        position = match.end()
        if fence := match[1]:
            closing = re.compile(rf"\n[ \t>]*{fence[0]}{{{len(fence)},}}[ \t]*$", re.M).search(text, position)
            position = closing.end() if closing else len(text)
        elif match[0] == "<!--":
            end = text.find("-->", position - 2)
            if end < 0:
                break
            kept.append(text[start : match.start()])
            start = position = end + len("-->")
    return "".join(kept) + text[start:]
