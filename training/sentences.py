"""Training the classifiers that read one sentence: its stance, and whether a reply accepts a proposal."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from nightwiki.reading.embedding import WIDTH, Embedder
from nightwiki.reading.local.classifier import Classifier, sentence_terms
from nightwiki.reading.local.words import plain

DATA = Path(__file__).parent / "data"
TERM_SCALE = 0.25
"""How much a word counts beside the embedding, whose length is 1."""


@dataclass(frozen=True)
class Example:
    label: str
    where: str
    text: str


def read_examples(pattern: str) -> list[Example]:
    rows = (line.split("\t") for path in sorted(DATA.glob(pattern)) for line in path.read_text("utf-8").splitlines())
    return [Example(row[0], row[1] if len(row) == 3 else "", plain(row[-1])) for row in rows]


def fit(examples: list[Example], embedder: Embedder) -> Classifier:
    held = [sentence_terms(example.text, example.where) for example in examples]
    counts = Counter(term for terms in held for term in terms)
    terms = {term: row for row, term in enumerate(sorted(term for term, count in counts.items() if count > 1))}
    words = sparse.lil_matrix((len(examples), len(terms)))
    for row, own in enumerate(held):
        words[row, [terms[term] for term in own if term in terms]] = TERM_SCALE
    table = sparse.hstack([sparse.csr_matrix(embedder.embed([example.text for example in examples])), words]).tocsr()
    model = LogisticRegression(C=10, max_iter=500).fit(table, [example.label for example in examples])
    weights = model.coef_.T.astype(np.float32)
    return Classifier(tuple(model.classes_), terms, weights[WIDTH:] * TERM_SCALE, weights[:WIDTH], model.intercept_)


def save(classifier: Classifier, path: Path) -> None:
    np.savez_compressed(
        path,
        labels=np.array(classifier.labels),
        terms=np.array(list(classifier.terms)),
        by_term=classifier.by_term.astype(np.float16),
        by_vector=classifier.by_vector.astype(np.float16),
        bias=classifier.bias.astype(np.float16),
    )
