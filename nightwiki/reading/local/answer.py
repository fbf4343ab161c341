"""A value that a segment gives as an answer, and the stretch of it that says what is answered."""

from dataclasses import dataclass

from nightwiki.model.value import Value

Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Answer:
    value: Value
    span: Span
    clause: Span
    masked: tuple[Span, ...] = ()
    """What else is no part of the question: the old answer, the size of a change, other people."""
    replaces: Value | None = None
    changes: bool = False
    """Whether its very wording shows a change."""
    weak: bool = False
    shared: bool = False
    """Whether its sentence gives other answers too."""
    otherwise: str = ""
    """The key of another defensible reading, as when day and month may be either way round."""


def without(text: str, within: Span, spans: tuple[Span, ...]) -> str:
    """The stretch `within`, less the spans."""
    kept, place = [], within[0]
    for start, end in sorted(spans):
        if start < within[1] and end > place:
            kept.append(text[place : max(place, start)])
            place = end
    return " ".join([*kept, text[place : within[1]]])
