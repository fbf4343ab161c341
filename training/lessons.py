"""`python -m training.lessons` trains the reader of sessions, and prints its figures on the examples kept aside."""

from collections.abc import Iterator

from nightwiki.lessons.local.relating import RELATIONS, relation_measures
from nightwiki.lessons.local.remarks import as_heard, remark_terms
from nightwiki.lessons.reader import Wording
from nightwiki.lessons.trained import WEIGHTS, load_classifier
from nightwiki.reading.embedding import Embedder, embedder
from nightwiki.reading.local.classifier import Classifier
from training.fitting import fit_classifier, save_classifier
from training.lessons_data import Related, read_families, read_relations, read_remarks
from training.lessons_figures import print_figures
from training.lessons_fitting import fit_network, save_network
from training.sentences import read_examples
from training.tasks import fit_tasks, make_examples
from training.works import train_works

STANCES = {"chatter": "chat", "personal": "personal", "question": "question", "report": "occasion"}
STANCES |= {"blocker": "occasion", "commitment": "occasion", "guess": "occasion"}


def borrowed_remarks() -> list[tuple[str, str]]:
    """The other classifiers' examples hold rules and requests too."""
    families = [family for family in read_families(aside=False) if family.rule.task]
    found = [("lesson", family.rule.text) for family in families]
    found += [("request", text) for each in families for text in (each.fitting[-1], each.neighbours[-1])]
    found += [("request", each.rule.task) for each in families if not each.is_phrase]
    pairs = (pair for group in read_relations(aside=False) for pair in group if pair[0].task)
    found += [("lesson", newer.text) for _, newer, name in pairs if name == "replaces"]
    found += [(STANCES[each.label], each.text) for each in read_examples("stances") if each.label in STANCES]
    return list(dict.fromkeys(found))


def fit_remarks(examples: list[tuple[str, str]], model: Embedder) -> Classifier:
    texts = [as_heard(text) for _, text in examples]
    labels = [label for label, _ in examples]
    return fit_classifier(model.embed(texts), list(map(remark_terms, texts)), labels, freedom=10, term_scale=0.25)


def crossed(groups: list[list[Related]], place: int) -> Iterator[Related]:
    """A change of mind leaves the task's other rules alone, whatever words of change it has."""
    group, other = groups[place], groups[(place + 41) % len(groups)]
    changes, beside = ([newer for _, newer, name in group if name == each] for each in ("replaces", "apart"))
    if group[0][0].task:
        yield from ((older, newer, "apart") for older, newer in zip(beside, reversed(changes), strict=False))
        elsewhere = [newer.text for _, newer, name in other if name == "replaces"][-1:]
        yield from ((group[0][0], Wording(text, group[0][0].task), "apart") for text in elsewhere)


def train_lessons(model: Embedder) -> None:
    families = read_families(aside=False)
    examples = [each for place in range(len(families)) for each in make_examples(families, place, model)]
    for name, network in fit_tasks(examples).items():
        save_network(network, name)
    train_works(model)
    save_classifier(fit_remarks(read_remarks(aside=False) + borrowed_remarks(), model), WEIGHTS / "remarks.npz")
    load_classifier.cache_clear()
    groups = read_relations(aside=False)
    pairs = [pair for place in range(len(groups)) for pair in (*groups[place], *crossed(groups, place))]
    features = [relation_measures(older, newer, model) for older, newer, _ in pairs]
    save_network(fit_network(features, [RELATIONS.index(name) for *_, name in pairs], penalty=2.0), "relations")
    print_figures(model)


if __name__ == "__main__":
    train_lessons(embedder())
