"""Facts and passages on one scale: how relevant a thing is, times how likely it is to hold an answer."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from nightwiki.model.fact import Fact
from nightwiki.queries.asking import Asking
from nightwiki.queries.candidates import Candidate
from nightwiki.queries.snippets import overlap, snippets
from nightwiki.reading.local.words import cue

BY_RANK, BY_WORDS, BY_MEANING = 0.25, 0.45, 0.4
FAR, NEAR = 0.25, 0.75
"""The cosines that count for nothing, and in full."""
WORDS_FOR_MEANING = 0.6
"""Most passages have no vector, so their words stand in."""

# What the words of a search count for outside a snippet.
IN_CONTEXT, IN_EARLIER, IN_NEXT = 0.8, 0.9, 0.5
INHERITED = 0.8
"""The share of a message's rank that those after it get."""
UNTHREADED = 0.6
"""In a channel, what follows a statement is often about something else."""

# Factors of a score.
WRONG_TYPE, TITLE, ASIDE, OPEN_WORK, OLDEST = 0.6, 0.6, 0.7, 0.85, 0.8
CHANGED_FACT, CHANGING_WORDS = 1.15, 1.3
_CHANGES = cue(
    r"""instead|now|no longer|any ?more|rather than|going forward|as of|effective|back (?:to|at)|(?:up|down) to
    |(?:mov|push|shift|switch|chang|rais|lower|reduc|increas|extend|postpon|renam|replac|dropp|revert)(?:ed|ing)"""
)


@dataclass(frozen=True)
class Scored:
    score: float
    record: str
    snippet: str


def relevance_of_fact(asking: Asking, entry: Candidate) -> float:
    covered = asking.covered(entry.text, (entry.context, IN_CONTEXT))
    return _relevance(entry.rank, covered, max(entry.cosines.values(), default=0))


def fit_of_fact(asking: Asking, fact: Fact) -> float:
    return OPEN_WORK if fact.work else 1 if asking.fits_value(fact.answers[0].value.type) else WRONG_TYPE


def score_fact(asking: Asking, fact: Fact, relevance: float) -> float:
    return relevance * fit_of_fact(asking, fact) * (CHANGED_FACT if fact.answers[0].stance == "changes" else 1)


def score_passages(asking: Asking, entries: Sequence[Candidate]) -> list[Scored]:
    """Best first."""
    times = sorted(entry.at for entry in entries if entry.at)
    scored = [
        Scored(score * (OLDEST + (1 - OLDEST) * bisect_left(times, entry.at) / len(times)), entry.record, snippet)
        for entry in entries
        if entry.at
        for score, snippet in _best_snippets(asking, entry)
    ]
    return sorted(scored, key=lambda each: (-each.score, each.record))


def _best_snippets(asking: Asking, entry: Candidate) -> Iterator[tuple[float, str]]:
    """The best, and the next if it has words of the search too."""
    earlier = [(other, 1 if other.threaded or "?" in other.text else UNTHREADED) for other in entry.before]
    around = [(entry.context, IN_CONTEXT), *((other.text, IN_EARLIER * tie) for other, tie in earlier)]
    around += [(entry.after.text, IN_NEXT)] if entry.after else []
    rank = max([entry.rank, *(other.rank * INHERITED * tie for other, tie in earlier)])
    scored = []
    for snippet in snippets(entry.text):
        cosine = max((each for quote, each in entry.cosines.items() if overlap(quote, snippet)), default=0)
        relevance = _relevance(rank, asking.covered(snippet, *around), cosine)
        scored.append((relevance * _worth(asking, entry, snippet), snippet))
    scored.sort(key=lambda pair: -pair[0])
    yield from scored[:1]
    yield from (pair for pair in scored[1:2] if asking.covered(pair[1]) and not overlap(pair[1], scored[0][1]))


def _relevance(rank: float, covered: float, cosine: float) -> float:
    near = min(1, max(covered * WORDS_FOR_MEANING, (cosine - FAR) / (NEAR - FAR)))
    return BY_RANK * rank + BY_WORDS * covered + BY_MEANING * near


def _worth(asking: Asking, entry: Candidate, snippet: str) -> float:
    worth = (1 if asking.fits_text(snippet) else WRONG_TYPE) * (CHANGING_WORDS if _CHANGES.search(snippet) else 1)
    # A title or a question has the words of a search, and seldom its answer.
    if entry.context.endswith(f" > {snippet}"):
        return worth * TITLE
    # Nor has a short reply, or a ticket's field that nobody asked for.
    unasked = entry.kind == "ticket" and not asking.wants and not asking.covered(snippet)
    slight = len(snippet.split()) < 5 and (entry.kind == "message" or unasked)
    return worth * ASIDE if slight or snippet.endswith("?") else worth
