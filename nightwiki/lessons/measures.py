"""The measures from which the networks judge whether a rule fits a request."""

from nightwiki.lessons.lexicon import rivals
from nightwiki.lessons.overlap import Side, has_rivals, line_up, same_word
from nightwiki.lessons.phrases import Phrase, read_phrase
from nightwiki.lessons.reader import Wording
from nightwiki.lessons.scopes import find_scope
from nightwiki.reading.embedding import Embedder


def work_measures(embedder: Embedder, request: str, rule: Wording) -> list[float]:
    """For a rule with a task."""
    asked, task, text = read_phrase(request), read_phrase(rule.task), read_phrase(rule.text)
    ours, theirs = line_up(task.words, asked.words, embedder)
    # What the rule repeats of its task is what it is about.
    echoed = ours.flags(not w.is_light and any(same_word(w, other) for other in text.words) for w in task.words)
    named = theirs.flags(any(same_word(w, other) for other in text.words) for w in asked.words)
    return [
        *_pair(embedder, task, asked, ours, theirs),
        min(float(echoed @ ours.found), 2),
        ours.lacking(echoed),
        min(float((named * theirs.weights) @ (1 - theirs.literal)), 1),
        *_scope(embedder, asked, find_scope(rule.text)),
    ]


def subject_measures(embedder: Embedder, request: str, text: str) -> list[float]:
    """For a fact, a policy's subject, or a rule with no task."""
    asked, said = read_phrase(request), read_phrase(text)
    ours, theirs = line_up(said.words, asked.words, embedder)
    return [*_pair(embedder, said, asked, ours, theirs), *_scope(embedder, asked, find_scope(text))]


def closeness(embedder: Embedder, a: str, b: str) -> float:
    vectors = embedder.embed([a, b])
    return float(vectors[0] @ vectors[1])


def _scope(embedder: Embedder, asked: Phrase, named: str) -> list[float]:
    if not named:
        return [0.0] * 7
    scope = read_phrase(named)
    ours, theirs = line_up(scope.words, asked.words, embedder)
    return [
        1.0,
        closeness(embedder, scope.gist, asked.gist),
        ours.share(ours.found),
        ours.lacking(),
        float((ours.weights * ours.found).max(initial=0)),
        ours.lacking_name,
        float(has_rivals(ours, theirs)),
    ]


def _pair(embedder: Embedder, one: Phrase, other: Phrase, ours: Side, theirs: Side) -> list[float]:
    own, their = _one_side(ours), _one_side(theirs)
    rest = [
        " ".join(w.text for w, same in zip(s.words, s.literal, strict=True) if not same and not w.is_light)
        for s in (ours, theirs)
    ]
    return [
        closeness(embedder, one.text, other.text),
        closeness(embedder, one.gist, other.gist),
        closeness(embedder, *rest) if all(rest) else 0.7,
        float(has_rivals(ours, theirs)),
        float((ours.flags(word.is_name for word in ours.words) * ours.literal).max(initial=0)),
        min(float(ours.weights @ ours.literal), 3) / 3,
        *own,
        *their,
        *map(min, own[2:], their[2:]),
    ]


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
