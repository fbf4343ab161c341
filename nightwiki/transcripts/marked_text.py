"""A transcript written as Markdown, with its speakers marked."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from nightwiki.model.session import Turn
from nightwiki.transcripts.conversation import Conversation
from nightwiki.transcripts.failures import evident_error

_SPEAKER = (
    r"(?:[^\x00-\x7f\w]{1,4} ?)?(?:(?P<user>user|human|you|me)"
    r"|(?P<assistant>assistant|agent|ai|claude|chatgpt|model|bot|gemini|copilot|codex|cursor)"
    r"|(?P<tool>(?:tool|function)(?:[ _](?:result|output|response))?|observation)"
    r"|(?P<silent>system|developer|thinking|tool[ _](?:call|use)))(?: said)?(?: ?\([^()\n]{0,60}\))?"
)
_TIME = r"(?:\[[\d:TZ .+/-]{4,32}\] )?"
_STYLES = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"#{{1,6}} +[*_]{{0,3}}{_SPEAKER}[*_]{{0,3}}(?::[*_]{{0,3}}|\s*$)",
        rf"(?:- )?{_TIME}[*_]{{1,3}}{_SPEAKER}(?::[*_]{{1,3}}|[*_]{{1,3}}(?: ?\([^()\n]{{0,60}}\))?(?::|\s*$))",
        rf"\[{_SPEAKER}\](?::|(?=\s|$))",
        rf"(?:- )?{_TIME}{_SPEAKER}:",
    )
)
_ALSO_A_ROLE = re.compile("agent|model|bot|cursor", re.IGNORECASE)
"""A list of a product's roles or tables names one of these once, beside its user."""
_COLOUR = re.compile(r"\x1b\[[0-9;]{0,20}m")
_FENCE = re.compile(r" {0,3}(`{3,}(?=[^`]*$)|~{3,})")
_RULE = re.compile(r"\n(?:-{3,}|\*{3,})\Z")
_PASTED_RESULT = re.compile(r"[\[*_]{0,2}(?:tool[ _](?:result|output)|result(?=:.*\]\Z))", re.IGNORECASE | re.DOTALL)
"""Exports of Anthropic's lists show tools' results under the user's name."""


class _Mark(NamedTuple):
    line: int
    style: int
    speaker: str
    end: int


def turns_in_text(text: str) -> tuple[Turn, ...]:
    """What nobody is marked as saying is the assistant's, so that it can teach no rule."""
    lines = _lines(text)
    marks = list(_marks(lines))
    # A transcript marks its users in one way. "User:" in another is something that a speaker wrote.
    usual = next((mark.style for mark in marks if mark.speaker == "user"), None)
    marks = [mark for mark in marks if mark.speaker != "user" or mark.style == usual]
    if not any(mark.speaker in ("user", "assistant") for mark in marks):
        marks = []
    conversation = Conversation()
    ends = [*(mark.line for mark in marks), len(lines)]
    preamble = lines[: ends[0]]
    if not marks or any(line.strip() and not line.startswith("#") for line in preamble):
        conversation.assistant_says("\n".join(preamble))
    for mark, end in zip(marks, ends[1:], strict=True):
        said = _RULE.sub("", "\n".join([lines[mark.line][mark.end :], *lines[mark.line + 1 : end]]).rstrip()).strip()
        if mark.speaker == "tool" or (mark.speaker == "user" and _PASTED_RESULT.match(said)):
            if said:
                conversation.answer(None, said, failed=evident_error(said), tool="tool")
        elif mark.speaker == "user":
            conversation.user_says(said)
        elif mark.speaker == "assistant":
            conversation.assistant_says(said)
    return conversation.turns()


def opens_as_transcript(text: str, within: int) -> bool:
    """Whether both sides speak, starting within so many characters or in the first fifth of the text."""
    lines = _lines(text)
    marks = list(_marks(lines))
    users = [mark for mark in marks if mark.speaker == "user"]
    agents = [lines[mark.line][: mark.end] for mark in marks if mark.speaker == "assistant"]
    if not users or not agents or sum(map(len, lines[: marks[0].line])) > max(within, len(text) // 5):
        return False
    return min(len(users), len(agents)) > 1 or not all(map(_ALSO_A_ROLE.search, agents))


def _lines(text: str) -> list[str]:
    return _COLOUR.sub("", text).replace("\r\n", "\n").split("\n")


def _marks(lines: list[str]) -> Iterator[_Mark]:
    fence = ""
    for number, line in enumerate(lines):
        if fence:
            if line.strip().startswith(fence) and not line.strip().strip(fence[0]):
                fence = ""
            continue
        for style, pattern in enumerate(_STYLES):
            if (found := pattern.match(line)) and found.lastgroup:
                yield _Mark(number, style, found.lastgroup, found.end())
                line = line[found.end() :]
                break
        if opening := _FENCE.match(line):
            fence = opening[1]
