"""Whether a rule applies to a request."""

from collections.abc import Sequence

from nightwiki.lessons.lexicon import mean_alike
from nightwiki.lessons.measures import (
    OF_THEM,
    closeness,
    is_for_another,
    scope_measures,
    subject_measures,
    work_measures,
)
from nightwiki.lessons.overlap import same_word
from nightwiki.lessons.phrases import read_phrase
from nightwiki.lessons.reader import Wording
from nightwiki.lessons.scopes import find_scope, find_work, reach_of
from nightwiki.lessons.trained import load_network
from nightwiki.reading.embedding import Embedder

FAR = 0.25
"""Below this cosine, with no word in common, it is not worth lining up the words."""
AT_MOST = 0.3
"""For work that is plainly for someone else, however alike it sounds."""


def fit(embedder: Embedder, request: str, rules: Sequence[Wording]) -> list[float]:
    """For each rule, the chance that it applies to the request; 0.5 is the bar.

    With no text, the chance that its task is the same kind of work. With no task, that its text is relevant.
    """
    return [_fit(embedder, request, rule) for rule in rules]


def fit_known(embedder: Embedder, request: str, rule: Wording, own: float) -> float:
    """As `fit`, where the chance that the request is the work of the rule's task is known already."""
    if rule.task.strip() and rule.task.casefold().split() == request.casefold().split():
        return 1.0
    # With no task it may be a fact, and "the reports are in Drive" names no work.
    scope = reach_of(rule.text, rule.task) if rule.task else find_scope(rule.text)
    is_theirs = OF_THEM.search(rule.text) and any(word.is_name for word in read_phrase(rule.task).words)
    if not scope or not is_near(request, scope) or (is_theirs and scope == find_work(rule.text, rule.task)):
        return own
    if is_for_another(embedder, request, scope):
        return min(own, AT_MOST)
    return max(own, load_network("scopes").chances(scope_measures(embedder, request, scope))[1])


def is_near(request: str, text: str) -> bool:
    """Work with no word in common is never judged the same, so most rules need no embedding."""
    ours, theirs = ([word for word in read_phrase(each).words if not word.is_light] for each in (request, text))
    return any(same_word(a, b) or mean_alike(a.stem, b.stem) for a in ours for b in theirs)


def may_bear_on(embedder: Embedder, request: str, text: str) -> bool:
    gists = read_phrase(request).gist, read_phrase(text).gist
    return is_near(request, text) or (all(gists) and closeness(embedder, *gists) >= FAR)


def _fit(embedder: Embedder, request: str, rule: Wording) -> float:
    own = _as_task(embedder, request, rule) if rule.task else _as_subject(embedder, request, rule.text)
    return fit_known(embedder, request, rule, own)


def _as_task(embedder: Embedder, request: str, rule: Wording) -> float:
    if not is_near(request, rule.task):
        return 0.0
    chance = load_network("tasks").chances(work_measures(embedder, request, rule))[1]
    return min(chance, AT_MOST) if chance > AT_MOST and is_for_another(embedder, request, rule.task) else chance


def _as_subject(embedder: Embedder, request: str, text: str) -> float:
    if not may_bear_on(embedder, request, text):
        return 0.0
    return load_network("subjects").chances(subject_measures(embedder, request, text))[1]
