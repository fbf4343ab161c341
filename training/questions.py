"""Training the classifier that says whether two statements answer the same question."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from nightwiki.model.passage import Part, Passage
from nightwiki.model.record import Kind
from nightwiki.model.value import Value
from nightwiki.reading.embedding import Embedder
from nightwiki.reading.local.alignment import features
from nightwiki.reading.local.answer import Answer
from nightwiki.reading.local.classifier import Scorer
from nightwiki.reading.local.clauses import clause_around
from nightwiki.reading.local.frames import Frame, frame_answer
from nightwiki.reading.local.profiles import profile
from nightwiki.reading.local.segments import Segment, split_part
from nightwiki.reading.local.vetoes import worded_apart
from nightwiki.values import Clock, find_values
from training.fitting import DATA

SHRINKING = 200
REWORDED = 0.1
"""What a pair counts whose statements were reworded to share few words, as colleagues seldom do."""
_WHEN = datetime(2026, 1, 5, tzinfo=UTC)
_KINDS: dict[str, Kind] = {
    "page": "page",
    "minutes": "page",
    "ticket": "ticket",
    "chat": "message",
    "comment": "message",
}


@dataclass(frozen=True)
class Statement:
    team: int
    type: str
    question: str
    frame: Frame
    everyday: bool


@dataclass(frozen=True)
class Pairs:
    features: NDArray[np.float64]
    same: NDArray[np.bool_]
    teams: NDArray[np.int_]
    everyday: NDArray[np.bool_]


def read_statements() -> Iterator[Statement]:
    team, kind, question = 0, "", ""
    for path in sorted(DATA.glob("questions-*.txt")):
        for line in path.read_text("utf-8").splitlines():
            if line.startswith("="):
                team += 1
            elif line.startswith("?"):
                kind, question = line[2:].split(" | ")
            elif line:
                yield Statement(team, kind, question, _frame(*line.split(" | ", 2)), "everyday" in path.name)


def make_pairs(statements: list[Statement], embedder: Embedder) -> Pairs:
    """Every two statements of one team whose answers are of one type, unless their words alone veto the pair."""
    profiled = [(each, profile(each.frame, embedder)) for each in statements]
    rows = [
        (features(ours, theirs), a.question == b.question, a.team, a.everyday)
        for (a, ours), (b, theirs) in combinations(profiled, 2)
        if (a.team, a.type) == (b.team, b.type) and not worded_apart(a.frame, b.frame)
    ]
    return Pairs(*(np.array(column) for column in zip(*rows, strict=True)))


def fit_scorer(table: NDArray[np.float64], same: NDArray[np.bool_], everyday: NDArray[np.bool_]) -> Scorer:
    """No weight may be negative: in written examples the closest wordings are look-alikes, but not in life."""
    scaled = (table - table.mean(axis=0)) / (table.std(axis=0) + 1e-6)
    signs, counts = np.where(same, 1.0, -1.0), np.where(everyday, 1.0, REWORDED)

    def loss(values: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        weights, margins = values[:-1], signs * (scaled @ values[:-1] + values[-1])
        slopes, penalty = -signs * counts * expit(-margins), SHRINKING * weights
        total = counts @ np.logaddexp(0, -margins) + penalty @ weights / 2
        return total, np.append(slopes @ scaled + penalty, slopes.sum())

    width = table.shape[1]
    best = minimize(loss, np.zeros(width + 1), jac=True, bounds=[(0, None)] * width + [(None, None)]).x
    weights = best[:-1] / (table.std(axis=0) + 1e-6)
    # Shrinking spreads the weight over the features but flattens the odds, so they are scaled afresh.
    scale = LogisticRegression().fit((table @ weights)[:, None], same, sample_weight=counts)
    return Scorer((weights * scale.coef_[0, 0]).astype(np.float32), scale.intercept_.astype(np.float32))


def _frame(where: str, context: str, marked: str) -> Frame:
    """As the reader would frame the value in square brackets."""
    first, _, second = context.partition(" > ")
    header = ""
    if marked.count(" | ") == 2:
        row, column, cell = marked.split(" | ")
        header, marked = f"| Row | {column} |", f"| {row} | {cell} |"
    start, end, text = marked.index("["), marked.index("]") - 1, re.sub(r"[\[\]]", "", marked)
    field = where == "ticket" and bool(re.match(r"[\w ]{1,20}: \[", marked))
    part = Part("", _KINDS[where], None, _WHEN, text, "field" if field else "text")
    chat = where == "chat"
    passage = Passage(
        "ticket" if where == "ticket" else "thread" if part.kind == "message" else "section",
        source="",
        container=first if chat else "",
        parts=(part,),
        title="" if chat else first,
        headings=(second,) if second and not chat else (),
        minutes=_WHEN.date() if where == "minutes" else None,
    )
    segment = next(
        (s for s in split_part(0, part, header) if s.start <= start < s.start + len(s.text)), Segment(0, 0, text)
    )
    span = (start - segment.start, end - segment.start)
    found = find_values(segment.words, Clock(_WHEN))
    others = tuple((f.start, f.end) for f in found if f.value.unit or f.value.type in ("date", "time"))
    value = next((f.value for f in found if (f.start, f.end) == span), Value("text", "", ""))
    answer = Answer(value, span, clause_around(segment, span), others)
    return frame_answer(passage, segment, answer, asked=second if chat else "")
