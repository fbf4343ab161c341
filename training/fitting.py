"""Fitting and saving a linear classifier over an embedding and a set of terms."""

from collections import Counter
from collections.abc import Sequence, Set
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from nightwiki.reading.embedding import WIDTH, Vectors
from nightwiki.reading.local.classifier import Classifier

DATA = Path(__file__).parent / "data"


def fit_classifier(
    vectors: Vectors, held: Sequence[Set[str]], labels: Sequence[str], *, freedom: float, term_scale: float
) -> Classifier:
    """`term_scale` is how much a term counts beside the embedding, whose length is 1."""
    counts = Counter(term for terms in held for term in terms)
    terms = {term: row for row, term in enumerate(sorted(term for term, count in counts.items() if count > 1))}
    cells = [(row, terms[term]) for row, own in enumerate(held) for term in sorted(own) if term in terms]
    words = sparse.csr_matrix((np.full(len(cells), term_scale), np.array(cells).T), shape=(len(held), len(terms)))
    model = LogisticRegression(C=freedom, max_iter=500).fit(sparse.hstack([vectors, words]).tocsr(), labels)
    weights, bias = model.coef_.T, model.intercept_
    if len(model.classes_) == 2:
        weights, bias = np.hstack([-weights, weights]) / 2, np.hstack([-bias, bias]) / 2
    by_vector, by_term = weights[:WIDTH].astype(np.float32), (weights[WIDTH:] * term_scale).astype(np.float32)
    return Classifier(tuple(map(str, model.classes_)), terms, by_term, by_vector, bias.astype(np.float32))


def save_classifier(classifier: Classifier, path: Path) -> None:
    np.savez_compressed(
        path,
        labels=np.array(classifier.labels),
        terms=np.array(list(classifier.terms)),
        by_term=classifier.by_term.astype(np.float16),
        by_vector=classifier.by_vector.astype(np.float16),
        bias=classifier.bias.astype(np.float16),
    )
