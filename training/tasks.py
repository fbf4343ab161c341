"""Training the networks that judge whether a rule fits a request."""

from collections.abc import Iterator

from nightwiki.lessons.measures import subject_measures, work_measures
from nightwiki.lessons.reader import Wording
from nightwiki.lessons.tasks import is_near
from nightwiki.reading.embedding import Embedder
from training.lessons_data import Family, read_families
from training.lessons_fitting import fit_network, save_network

Pair = tuple[str, Wording, bool]
STRANGERS = 8


def make_pairs(families: list[Family], place: int, embedder: Embedder) -> Iterator[Pair]:
    """A family's own pairs, the same with a fitting request as the task, and some with unrelated requests."""
    family = families[place]
    rules = [family.rule]
    if family.rule.task and not family.is_wide:
        rules += [Wording("", family.rule.task), Wording(family.rule.text, family.fitting[0])]
    for rule in rules:
        fitting = [each for each in (*family.fitting, family.rule.task) if each and each != rule.task]
        yield from ((request, rule, True) for request in fitting)
        yield from ((request, rule, False) for request in family.neighbours)
    # People who type in lower case give no sign of what is a name.
    lowered = Wording(family.rule.text.lower(), family.rule.task.lower())
    yield from ((family.fitting[0].lower(), lowered, True), (family.neighbours[0].lower(), lowered, False))
    others = (families[(place + 37 * step) % len(families)] for step in range(1, STRANGERS + 1))
    strangers = (other.fitting[0] for other in others if other is not family)
    yield from ((request, family.rule, False) for request in strangers if is_near(embedder, request, family.rule))


def measure(pair: Pair, embedder: Embedder) -> list[float]:
    request, rule, _ = pair
    return work_measures(embedder, request, rule) if rule.task else subject_measures(embedder, request, rule.text)


def train_tasks(embedder: Embedder) -> None:
    families = read_families(aside=False)
    pairs = [pair for place in range(len(families)) for pair in make_pairs(families, place, embedder)]
    for name, has_task, penalty in (("tasks", True, 3.0), ("subjects", False, 3.0)):
        chosen = [pair for pair in pairs if bool(pair[1].task) == has_task]
        features = [measure(pair, embedder) for pair in chosen]
        save_network(fit_network(features, [int(pair[2]) for pair in chosen], penalty=penalty), name)
