"""Whether a rule applies to a request."""

from collections.abc import Sequence

from nightwiki.lessons.lexicon import mean_alike
from nightwiki.lessons.measures import closeness, subject_measures, work_measures
from nightwiki.lessons.phrases import read_phrase
from nightwiki.lessons.reader import Wording
from nightwiki.lessons.scopes import find_scope
from nightwiki.lessons.trained import load_network
from nightwiki.reading.embedding import Embedder

FAR = 0.25
"""Below this cosine, with no word in common, it is not worth lining up the words."""


def fit(embedder: Embedder, request: str, rules: Sequence[Wording]) -> list[float]:
    """For each rule, the chance that it applies to the request; 0.5 is the bar.

    With no text, the chance that its task is the same kind of work. With no task, that its text is relevant.
    """
    embedder.embed([read_phrase(text).gist for text in (request, *(rule.task or rule.text for rule in rules))])
    return [_fit(embedder, request, rule) for rule in rules]


def is_near(embedder: Embedder, request: str, rule: Wording) -> bool:
    asked, own = read_phrase(request), read_phrase(rule.task or rule.text)
    words = (*own.words, *read_phrase(find_scope(rule.text)).words)
    if not asked.gist or not words:
        return False
    asked_for = [word.stem for word in asked.words if not word.is_light]
    shared = any(root == word.stem or mean_alike(root, word.stem) for root in asked_for for word in words)
    return shared or closeness(embedder, asked.gist, own.gist) >= FAR


def _fit(embedder: Embedder, request: str, rule: Wording) -> float:
    if rule.task.strip() and rule.task.casefold().split() == request.casefold().split():
        return 1.0
    if not is_near(embedder, request, rule):
        return 0.0
    if rule.task:
        return load_network("tasks").chances(work_measures(embedder, request, rule))[1]
    return load_network("subjects").chances(subject_measures(embedder, request, rule.text))[1]
