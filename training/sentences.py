"""Training the classifiers that read one sentence: its stance, its worth, and whether a reply accepts a proposal."""

from dataclasses import dataclass, replace

from nightwiki.reading.embedding import Embedder
from nightwiki.reading.local.classifier import Classifier, sentence_terms
from nightwiki.reading.local.words import plain
from training.fitting import DATA, fit_classifier

WORTH = {"fact": "keep", "decision": "keep", "change": "keep", "chatter": "opinion", "detail": "trouble"}


@dataclass(frozen=True)
class Example:
    label: str
    where: str
    text: str


def read_examples(name: str) -> list[Example]:
    lines = (line for path in sorted(DATA.glob(f"{name}*.tsv")) for line in path.read_text("utf-8").splitlines())
    rows = (line.split("\t") for line in lines)
    return [Example(row[0], row[1] if len(row) == 3 else "", plain(row[-1])) for row in rows]


def worth_examples() -> list[Example]:
    """Its own, and a third of those stances that say the same, so that they do not drown the rest."""
    borrowed = [replace(each, label=WORTH[each.label]) for each in read_examples("stances") if each.label in WORTH]
    return read_examples("worth") + borrowed[::3]


def fit_sentences(examples: list[Example], embedder: Embedder) -> Classifier:
    return fit_classifier(
        embedder.embed([example.text for example in examples]),
        [sentence_terms(example.text, example.where) for example in examples],
        [example.label for example in examples],
        freedom=10,
        term_scale=0.25,
    )
