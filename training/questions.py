"""Training the classifier that says whether two statements answer the same question."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from sklearn.neural_network import MLPClassifier

from nightwiki.model.passage import Part, Passage
from nightwiki.model.record import Kind
from nightwiki.model.value import Value
from nightwiki.reading.embedding import Embedder
from nightwiki.reading.local.alignment import features, profile, texts_of
from nightwiki.reading.local.answer import Answer
from nightwiki.reading.local.classifier import Network
from nightwiki.reading.local.clauses import clause_around
from nightwiki.reading.local.frames import Frame, frame_answer
from nightwiki.reading.local.segments import Segment, split_part
from nightwiki.values import Clock, find_values
from training.sentences import DATA

NETWORKS = 5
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


@dataclass(frozen=True)
class Pairs:
    features: NDArray[np.float64]
    same: NDArray[np.bool_]
    teams: NDArray[np.int_]


def read_statements() -> Iterator[Statement]:
    team, kind, question = 0, "", ""
    for line in (
        line for path in sorted(DATA.glob("questions-*.txt")) for line in path.read_text("utf-8").splitlines()
    ):
        if line.startswith("="):
            team += 1
        elif line.startswith("?"):
            kind, question = line[2:].split(" | ")
        elif line:
            yield Statement(team, kind, question, _frame(*line.split(" | ", 2)))


def make_pairs(statements: list[Statement], embedder: Embedder) -> Pairs:
    """Every two statements of one team whose answers are of one type."""
    embedder.embed([text for each in statements for text in texts_of(each.frame)])
    profiled = [(each, profile(each.frame, embedder)) for each in statements]
    rows = [
        (features(ours, theirs), a.question == b.question, a.team)
        for (a, ours), (b, theirs) in combinations(profiled, 2)
        if (a.team, a.type) == (b.team, b.type)
    ]
    return Pairs(*(np.array(column) for column in zip(*rows, strict=True)))


def fit(table: NDArray[np.float64], same: NDArray[np.bool_]) -> Network:
    """The mean of a few small networks, written as one wider network that takes unscaled features."""
    mean, spread = table.mean(axis=0), table.std(axis=0) + 1e-6
    models = [
        MLPClassifier((8,), solver="lbfgs", alpha=10, max_iter=300, random_state=seed).fit(
            (table - mean) / spread, same
        )
        for seed in range(NETWORKS)
    ]
    hidden = np.hstack([model.coefs_[0] for model in models]) / spread[:, None]
    hidden_bias = np.hstack([model.intercepts_[0] for model in models]) - mean @ hidden
    output = np.hstack([model.coefs_[1][:, 0] for model in models]) / NETWORKS
    output_bias = np.mean([model.intercepts_[1] for model in models], axis=0)
    return Network(*(each.astype(np.float32) for each in (hidden, hidden_bias, output, output_bias)))


def _frame(where: str, context: str, marked: str) -> Frame:
    """As the reader would frame the value in square brackets."""
    first, _, second = context.partition(" > ")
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
    segment = next((s for s in split_part(0, part) if s.start <= start < s.start + len(s.text)), Segment(0, 0, text))
    span = (start - segment.start, end - segment.start)
    found = find_values(segment.words, Clock(_WHEN))
    others = tuple((f.start, f.end) for f in found if f.value.unit or f.value.type in ("date", "time"))
    answer = Answer(Value("text", "", ""), span, clause_around(segment, span), others)
    return frame_answer(passage, segment, answer, asked=second if chat else "")
