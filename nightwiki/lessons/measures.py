"""The measures from which the networks judge whether a rule fits a request."""

from nightwiki.lessons.lexicon import act_of, kind_of, rivals
from nightwiki.lessons.overlap import Side, has_rivals, line_up, same_word, swapped
from nightwiki.lessons.phrases import Phrase, read_phrase
from nightwiki.lessons.reader import Wording
from nightwiki.lessons.scopes import find_scope, find_work
from nightwiki.reading.embedding import Embedder
from nightwiki.reading.local.words import cue

_OF_THEM = cue(r"they|them|their|s?he|him|her|his|th(?:is|at) (?:client|customer|account|repo|project|team)")


def work_measures(embedder: Embedder, request: str, rule: Wording) -> list[float]:
    """For a rule with a task."""
    asked, task, text = read_phrase(request), read_phrase(rule.task), read_phrase(rule.text)
    ours, theirs = line_up(task.words, asked.words, embedder)
    # What the rule repeats of its task is what it is about.
    echoed = ours.flags(not w.is_light and any(same_word(w, other) for other in text.words) for w in task.words)
    named = theirs.flags(any(same_word(w, other) for other in text.words) for w in asked.words)
    return [
        *_pair(embedder, task, asked, ours, theirs),
        *_slots(ours, theirs),
        *_acts(ours, theirs),
        closeness(embedder, task.core, asked.core),
        min(float(echoed @ ours.found), 2) / 2,
        ours.lacking(echoed),
        min(float((named * theirs.weights) @ (1 - theirs.literal)), 1),
        ours.lacking_name * bool(_OF_THEM.search(rule.text)),
        *_scope(embedder, asked, find_scope(rule.text)),
        *_scope(embedder, asked, "" if find_scope(rule.text) else find_work(rule.text, rule.task)),
    ]


def subject_measures(embedder: Embedder, request: str, text: str) -> list[float]:
    """For a fact, a policy's subject, or a rule with no task."""
    asked, said = read_phrase(request), read_phrase(text)
    ours, theirs = line_up(said.words, asked.words, embedder)
    return [
        closeness(embedder, text, request),
        closeness(embedder, said.gist, asked.gist),
        float(has_rivals(ours, theirs)),
        _shared_name(ours, theirs),
        min(ours.lacking_name, theirs.lacking_name),
        max((unlike for *_, unlike in swapped(ours, theirs)), default=0),
        *(each for s in (ours, theirs) for each in (s.share(s.found), s.lacking_name, s.lacking(s.narrowing))),
        *(float((side.weights * side.found).max(initial=0)) for side in (ours, theirs)),
        min(float(ours.weights @ ours.found), 3) / 3,
    ]


def closeness(embedder: Embedder, a: str, b: str) -> float:
    vectors = embedder.embed([a, b])
    return float(vectors[0] @ vectors[1])


def _scope(embedder: Embedder, asked: Phrase, named: str) -> list[float]:
    """How far the request is work of the kind that the rule names, as evidence for and against."""
    if not named:
        return [0.0] * 6
    scope = read_phrase(named)
    ours, theirs = line_up(scope.words, asked.words, embedder)
    is_asked_for = theirs.flags(word.role in ("verb", "thing") and not word.is_light for word in asked.words)
    return [
        closeness(embedder, scope.gist, asked.gist),
        ours.share(ours.found),
        ours.lacking(),
        max(0.0, 1 - 2 * ours.lacking()),
        float((is_asked_for * theirs.found).max(initial=0)),
        max(ours.lacking_name, has_rivals(ours, theirs)),
    ]


def _pair(embedder: Embedder, one: Phrase, other: Phrase, ours: Side, theirs: Side) -> list[float]:
    own, their = _one_side(ours), _one_side(theirs)
    return [
        closeness(embedder, one.text, other.text),
        closeness(embedder, one.gist, other.gist),
        float(has_rivals(ours, theirs)),
        _shared_name(ours, theirs),
        min(float(ours.weights @ ours.literal), 3) / 3,
        *own,
        *their,
        *map(min, own[2:], their[2:]),
    ]


def _shared_name(ours: Side, theirs: Side) -> float:
    return max(float((s.flags(word.is_name for word in s.words) * s.literal).max(initial=0)) for s in (ours, theirs))


def _slots(ours: Side, theirs: Side) -> list[float]:
    swaps = swapped(ours, theirs)
    return [
        max((unlike for a, b, unlike in swaps if a.role == b.role == role), default=0)
        for role in ("thing", "party", "detail")
    ]


def _acts(ours: Side, theirs: Side) -> list[float]:
    """Whether each asks for an act, or a kind of thing, that the other does not mention."""
    acts = [s.lacking(s.flags(w.role == "verb" and bool(act_of(w.stem)) for w in s.words)) for s in (ours, theirs)]
    kinds = [s.lacking(s.flags(w.role == "thing" and bool(kind_of(w.stem)) for w in s.words)) for s in (ours, theirs)]
    either = min(map(max, acts, kinds))
    has_verbs = all(any(word.role == "verb" for word in side.words) for side in (ours, theirs))
    return [*acts, *kinds, min(kinds), either, max(acts) * has_verbs, max(kinds) * has_verbs]


def _one_side(side: Side) -> list[float]:
    words = side.words
    return [
        side.share(side.found),
        side.share(side.literal),
        side.lacking(),
        min(float(side.weights @ (1 - side.found)), 3) / 3,
        side.lacking_name,
        side.lacking(side.narrowing),
        side.lacking(side.flags(word.is_head for word in words)),
        side.lacking(side.flags(word.text in rivals() for word in words)),
        *(side.lacking(side.flags(word.role == role for word in words)) for role in ("verb", "thing", "party")),
    ]
