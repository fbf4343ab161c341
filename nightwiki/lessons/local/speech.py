"""The sentences that a user wrote themselves, apart from what they pasted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from nightwiki.reading.local.words import cue

MOST_SENTENCES = 40
LONGEST = 500

_SET_OFF = re.compile(
    r"```.*?(?:```|\Z)|\"\"\".*?\"\"\"|^-{3,}[^\n]*\n.*?(?:^-{3,}[ \t]*$|\Z)|<(\w{1,30})>(?:(?!<\1>).){0,20000}?</\1>"
    r"|^[ \t]*>[^\n]*|(?<=: )[\"“][^\"“”]{40,}[\"”]|^[\"“][^\"“”]{40,}[\"”]"
    r"|(?:(?<=says )|(?<=said )|(?<=wrote ))[\"“][^\"“”]{20,}[\"”]|(?<=: )'(?:[^']|'(?=\w)){40,}'"
    r"|^[A-Z][\w .]{1,24}: [^\n]*(?:\n[A-Z][\w .]{1,24}: [^\n]*){2,}"
    r"|^(?:From|Subject|Dear)\b:? [^\n]*\n.*|^(?: {4}|\t)(?![-*\d])[^\n]*",
    re.DOTALL | re.MULTILINE,
)
_INTRODUCES = cue(
    r"""here(?:'s| is| are| it is)|below|pasted?|pasting|following|attached|wrote|says|said|sent|got|this|these
    |transcript|thread|log|output|error|notes|text|draft|message|e-?mail"""
)
_OWN_LIST = cue(
    r"""rules?|remember|in mind|prefer\w*|conventions?|guidelines?|from now on|going forward|future|next time|always
    |things|style|format|feedback|corrections?|changes|fixes|(?:few|couple(?: of)?|two|three) notes|like this
    |order|(?:do|use|of|say|about) this|thing|how|deal|template|structure"""
)
_OPENER = re.compile(
    r":[ \t]*\n|(?<=\S)\n\n(?=(?:Hi|Hello|Dear)\b|[^\n]{300})"
    r"|(?i:\b(?:this(?: \w+){0,2}|here(?:'s| is| it is)(?: \w+){0,3}|wrote|says|said|reads)): "
)
_RESUMES = cue(
    r"""also|btw|oh|and|fyi|for future|(?:please )?(?:keep (?:it|the)|make (?:it|the)|write it|i want it|i'd like it)
    |(?:can|could) you (?:summari[sz]e|draft|write|reply|turn|rewrite)|summari[sz]e|draft"""
)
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
        line = own[own.rfind("\n", 0, opener.start()) + 1 : opener.end()].strip()
        last = _BREAK.split(line[-LONGEST:])[-1]
        start = len(text) - len(text[opener.end() :].lstrip())
        if _INTRODUCES.search(last) and not _OWN_LIST.search(last) and own[start : start + 1].strip():
            return own[:start] + "\n" * (_end_of_paste(own, start) - start) + own[_end_of_paste(own, start) :]
    return own


def _end_of_paste(text: str, start: int) -> int:
    """With nothing to mark its end, only a last paragraph that turns to the agent is the user's again."""
    last = text.rstrip().rfind("\n\n")
    return last if last > start and _RESUMES.match(text[last + 2 :]) else len(text)


def _sentences(text: str) -> Iterator[Span]:
    for line in _LINE.finditer(text):
        if _MACHINE.search(line[1]):
            continue
        unquoted = _QUOTED.sub(lambda match: match[0][0] + "x" * (len(match[0]) - 3) + match[0][-2:], line[1])
        edges = [0, *(edge for match in _BREAK.finditer(unquoted) for edge in match.span()), len(unquoted)]
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            if end - start <= LONGEST and any(map(str.isalpha, line[1][start:end])):
                yield Span(line.start(1) + start, line.start(1) + end)
