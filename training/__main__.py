"""`python -m training` prints held-out figures and writes the weights."""

from dataclasses import asdict

import numpy as np
from sklearn.metrics import average_precision_score

from nightwiki.reading.embedding import Embedder, embedder
from nightwiki.reading.local.admission import ASSERTING
from nightwiki.reading.local.classifier import WEIGHTS, sentence_terms
from training.fitting import save_classifier
from training.lessons import train_lessons
from training.questions import fit_scorer, make_pairs, read_statements
from training.sentences import Example, fit_sentences, read_examples, worth_examples

FOLDS = 3


def train_sentences(name: str, examples: list[Example], wanted: tuple[str, ...], model: Embedder) -> None:
    held_out: list[tuple[Example, dict[str, float]]] = []
    for fold in range(FOLDS):
        classifier = fit_sentences([each for row, each in enumerate(examples) if row % FOLDS != fold], model)
        tested = examples[fold::FOLDS]
        for each, vector in zip(tested, model.embed([each.text for each in tested]), strict=True):
            held_out.append((each, classifier.chances(vector, sentence_terms(each.text, each.where))))
    right = np.mean([max(chances, key=chances.__getitem__) == each.label for each, chances in held_out])
    truth = np.array([each.label in wanted for each, _ in held_out])
    said = np.array([sum(chances[label] for label in wanted) > 0.5 for _, chances in held_out])
    print(
        f"{name}: {len(examples)} examples, accuracy {right:.2f}; {' or '.join(wanted)}: "
        f"precision {truth[said].mean():.2f}, recall {said[truth].mean():.2f}"
    )
    save_classifier(fit_sentences(examples, model), WEIGHTS / f"{name}.npz")


def train_questions(model: Embedder) -> None:
    pairs = make_pairs(list(read_statements()), model)
    odds = np.zeros(len(pairs.same))
    for fold in range(FOLDS):
        tested = pairs.teams % FOLDS == fold
        scorer = fit_scorer(pairs.features[~tested], pairs.same[~tested], pairs.everyday[~tested])
        odds[tested] = [scorer.odds(row) for row in pairs.features[tested]]
    for name, chosen in (("everyday", pairs.everyday), ("reworded", ~pairs.everyday)):
        same = pairs.same[chosen]
        print(
            f"questions, {name}: {len(same)} pairs, {same.sum()} alike, "
            f"average precision {average_precision_score(same, odds[chosen]):.2f}"
        )
    np.savez(WEIGHTS / "questions.npz", **asdict(fit_scorer(pairs.features, pairs.same, pairs.everyday)))


if __name__ == "__main__":
    train_questions(embedder())
    train_sentences("stances", read_examples("stances"), ASSERTING, embedder())
    train_sentences("worth", worth_examples(), ("keep",), embedder())
    train_sentences("replies", read_examples("replies"), ("accept",), embedder())
    train_lessons(embedder())
