"""The sentences that a user wrote themselves, apart from what they pasted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from nightwiki.reading.local.words import cue

MOST_SENTENCES = 40
LONGEST = 500

_SET_OFF = re.compile(
    r"```.*?(?:```|\Z)|\"\"\".*?\"\"\"|^-{3,}[^\n]*\n.*?(?:^-{3,}[ \t]*$|\Z)|<(\w{1,30})>.{0,20000}?</\1>"
    r"|^[ \t]*>[^\n]*|(?<=: )[\"“][^\"“”]{40,}[\"”]|^[\"“][^\"“”]{40,}[\"”]"
    r"|(?:(?<=says )|(?<=said )|(?<=wrote ))[\"“][^\"“”]{20,}[\"”]|(?<=: )'(?:[^']|'(?=\w)){40,}'"
    r"|^(?:From|Subject|Dear)\b:? [^\n]*\n.*|^(?: {4}|\t)(?![-*\d])[^\n]*",
    re.DOTALL | re.MULTILINE,
)
_INTRODUCES = cue(
    r"""here(?:'s| is| are| it is)|below|pasted?|pasting|following|attached|wrote|says|said|sent|got|this|these
    |transcript|thread|log|output|error|notes|text|draft|message|e-?mail"""
)
_OWN_LIST = cue(
    r"""rules?|remember|in mind|prefer\w*|conventions?|guidelines?|from now on|going forward|future|next time|always
    |things|style|format|feedback|corrections?|changes|fixes|(?:few|couple(?: of)?|two|three) notes|like this|order"""
)
_OPENER = re.compile(r":[ \t]*\n")
_LINE = re.compile(r"^[ \t]*(?:[-*•] +|\d{1,2}[.)] +)?([^\n]*\S)", re.MULTILINE)
_BREAK = re.compile(
    r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\b[DM]r\.)(?<!\bM[rs]s\.)(?<!\bMs\.)(?<!\b[A-Z]\.) +"
    r"|(?<=[.!?][\"”)]) +(?=[A-Z])"
)
_QUOTED = re.compile(r"\"[^\"\n]{1,80}\"|“[^”\n]{1,80}”|`[^`\n]{1,80}`")
_MACHINE = re.compile(r"^\W*(?:\d{4}-\d\d-\d\d|\d\d:\d\d|ERROR|WARN|INFO|DEBUG|Traceback|File \")|^[$#{}|]|[{}]$")


@dataclass(frozen=True, slots=True)
class Span:
    start: int
    end: int


def own_sentences(text: str) -> list[Span]:
    spans = list(_sentences(_without_pasted(text)))
    # People give their instructions before or after a long paste, not inside it.
    half = MOST_SENTENCES // 2
    return spans if len(spans) <= MOST_SENTENCES else spans[:half] + spans[-half:]


def _without_pasted(text: str) -> str:
    """Of the same length, with line breaks in place of what was pasted."""
    own = _SET_OFF.sub(lambda match: "\n" * len(match[0]), text)
    for opener in _OPENER.finditer(text):
        line = own[own.rfind("\n", 0, opener.start()) + 1 : opener.start()]
        last = _BREAK.split(line[-LONGEST:])[-1]
        start = len(text) - len(text[opener.end() :].lstrip())
        if _INTRODUCES.search(last) and not _OWN_LIST.search(last) and own[start : start + 1].strip():
            return own[:start] + "\n" * (_end_of_paste(own, start) - start) + own[_end_of_paste(own, start) :]
    return own


def _end_of_paste(text: str, start: int) -> int:
    """With nothing to mark its end, only a last paragraph that turns to the agent is the user's again."""
    last = text.rstrip().rfind("\n\n")
    returns = re.match(r"(?:also|btw|oh|and|remember|fyi|from now on|going forward|for future)\b", text[last + 2 :].lower())
    return last if last > start and returns else len(text)


def _sentences(text: str) -> Iterator[Span]:
    for line in _LINE.finditer(text):
        if _MACHINE.search(line[1]):
            continue
        unquoted = _QUOTED.sub(lambda match: match[0][0] + "x" * (len(match[0]) - 3) + match[0][-2:], line[1])
        edges = [0, *(edge for match in _BREAK.finditer(unquoted) for edge in match.span()), len(unquoted)]
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            if end - start <= LONGEST and any(map(str.isalpha, line[1][start:end])):
                yield Span(line.start(1) + start, line.start(1) + end)
