"""Training the networks that judge whether a rule fits a request."""

from collections.abc import Iterator

from nightwiki.lessons.measures import scope_measures, subject_measures, work_measures
from nightwiki.lessons.reader import Wording
from nightwiki.lessons.scopes import reach_of
from nightwiki.lessons.tasks import is_near, may_bear_on
from nightwiki.lessons.trained import Network
from nightwiki.reading.embedding import Embedder
from training.lessons_data import Family
from training.lessons_fitting import fit_network

Example = tuple[str, list[float], int]
"""The network's name, the measures and the answer."""
STRANGERS = 8
PENALTIES = {"tasks": 4.0, "scopes": 2.0, "subjects": 3.0}


def make_examples(families: list[Family], place: int, embedder: Embedder) -> Iterator[Example]:
    family = families[place]
    rule, others = family.rule, [families[(place + 37 * step) % len(families)] for step in range(1, STRANGERS + 1)]
    answers = {other.fitting[0]: 0 for other in others}
    answers |= dict.fromkeys(family.neighbours, 0) | dict.fromkeys(family.fitting, 1)
    # An agent's phrase for a kind of work is a scope too.
    scope = reach_of(rule.text, rule.task) if family.is_wide else rule.task if family.is_phrase else ""
    for request, answer in answers.items():
        if is_near(request, scope):
            yield "scopes", scope_measures(embedder, request, scope), answer
        if not rule.task and may_bear_on(embedder, request, rule.text):
            yield "subjects", subject_measures(embedder, request, rule.text), answer
        if is_near(request, rule.task) and not (family.is_wide and answer and scope):
            yield "tasks", work_measures(embedder, request, rule), answer
    if rule.task and not family.is_wide:
        yield from (("tasks", work_measures(embedder, asked, each), answer) for asked, each, answer in _varied(family))


def fit_tasks(examples: list[Example]) -> dict[str, Network]:
    networks = {}
    for name, penalty in PENALTIES.items():
        _, features, answers = zip(*(example for example in examples if example[0] == name), strict=True)
        networks[name] = fit_network(features, answers, penalty=penalty)
    return networks


def _varied(family: Family) -> Iterator[tuple[str, Wording, int]]:
    """The same pairs with no text, from the other side, and in lower case, which gives no sign of what is a name."""
    text, task = family.rule.text, family.rule.task
    for answer, requests in ((1, family.fitting), (0, family.neighbours)):
        yield requests[0].lower(), Wording(text.lower(), task.lower()), answer
        yield from ((task, Wording("", request), answer) for request in requests)
    if not family.is_phrase:
        yield from ((request, Wording(text, family.fitting[0]), 1) for request in family.fitting[1:])
        yield from ((request, Wording(text, family.fitting[0]), 0) for request in family.neighbours)
