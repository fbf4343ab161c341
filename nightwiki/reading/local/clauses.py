"""The clause of a sentence that holds an answer."""

import re
from collections.abc import Sequence

from nightwiki.reading.local.answer import Span, without
from nightwiki.reading.local.segments import Segment
from nightwiki.reading.local.words import content_words, plain

_SUBJECT = r"(?:we|i|it|they|you|he|she|the|our|that|this|there|please|everyone)\b"
_BREAK = re.compile(
    rf",? (?:but|so(?! (?:far|much|many))|because|although|though|whereas|while) | [-–—]{{1,2}} |—|; "
    rf"|,? (?:and|as|since) (?={_SUBJECT})|, (?:and |(?={_SUBJECT})|(?=which|whose))",
    re.IGNORECASE,
)
_PAUSE = re.compile(r",? (?:and|or|then|with) |, |\. ")


def clause_around(segment: Segment, span: Span, others: Sequence[Span] = ()) -> Span:
    """`others` are the segment's other answers, which the clause leaves out where a pause allows it."""
    text = segment.words
    low, high = 0, len(text)
    if segment.form != "sentence":
        return low, high
    for start, end in others:
        if end <= span[0] and (pause := _pause(text, end, span[0])):
            low = max(low, pause.end())
        elif start >= span[1] and (pause := _pause(text, span[1], start)):
            high = min(high, pause.start())
    breaks = list(_BREAK.finditer(text, low, high))
    starts = [low, *(each.end() for each in breaks if each.end() <= span[0])]
    end = next((each.start() for each in breaks if each.start() >= span[1]), high)
    # "so it is 4pm" says too little alone, and takes the clause before it along.
    enough = (
        start for start in reversed(starts) if len(content_words(plain(without(text, (start, end), (span,))))) > 1
    )
    return next(enough, low), end


def _pause(text: str, start: int, end: int) -> re.Match[str] | None:
    return _BREAK.search(text, start, end) or _PAUSE.search(text, start, end)
