"""The measures from which the networks judge whether a rule fits a request."""

from nightwiki.lessons.lexicon import act_of, kind_of, rivals
from nightwiki.lessons.overlap import Side, has_rivals, line_up, same_word, swapped
from nightwiki.lessons.phrases import Phrase, Word, read_phrase
from nightwiki.lessons.reader import Wording
from nightwiki.reading.embedding import Embedder
from nightwiki.reading.local.words import cue

OF_THEM = cue(r"they|them|their|s?he|him|her|his|th(?:is|at) (?:client|customer|account|repo|project|team)")


def work_measures(embedder: Embedder, request: str, rule: Wording) -> list[float]:
    """Whether the request is the same work as the rule's task."""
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
        ours.lacking_name * bool(OF_THEM.search(rule.text)),
    ]


def scope_measures(embedder: Embedder, request: str, scope: str) -> list[float]:
    """Whether the request is work of the kind named. What else the request says matters little."""
    asked, named = read_phrase(request), read_phrase(scope)
    ours, theirs = line_up(named.words, asked.words, embedder)
    is_asked_for = theirs.flags(word.role in ("verb", "thing") and not word.is_light for word in asked.words)
    return [
        closeness(embedder, named.gist, asked.gist),
        closeness(embedder, named.core, asked.core),
        ours.share(ours.found),
        ours.share(ours.literal),
        ours.lacking(),
        ours.lacking_name,
        ours.lacking(ours.narrowing),
        ours.lacking(ours.flags(word.is_head for word in named.words)),
        theirs.lacking(theirs.flags(word.is_head for word in asked.words)),
        float((is_asked_for * theirs.found).max(initial=0)),
        float(has_rivals(ours, theirs)),
        _shared_name(ours, theirs),
        max((swap.unlike for swap in swapped(ours, theirs)), default=0),
        *_acts(ours, theirs)[:6],
    ]


def is_for_another(embedder: Embedder, request: str, task: str) -> bool:
    """Each names its own client, product, audience or environment."""
    ours, theirs = line_up(read_phrase(task).words, read_phrase(request).words, embedder)
    own = [
        {w for w, found in zip(s.words, s.found, strict=True) if _is_party(w) and found < 0.5} for s in (ours, theirs)
    ]
    is_named = any(word.is_name for word in own[0] | own[1])
    if has_rivals(ours, theirs) or (all(own) and is_named and not _shared_name(ours, theirs)):
        return True
    return is_named and any(swap.ours in own[0] and swap.theirs in own[1] for swap in swapped(ours, theirs))


def _is_party(word: Word) -> bool:
    # The first word has a capital anyway, so it may be a name.
    opens = word.place == 0 and word.role == "thing" and not word.is_head and not kind_of(word.stem)
    return (word.is_name or opens) and not word.is_vague and word.role != "detail"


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
        max((swap.unlike for swap in swapped(ours, theirs)), default=0),
        *(each for s in (ours, theirs) for each in (s.share(s.found), s.lacking_name, s.lacking(s.narrowing))),
        *(float((side.weights * side.found).max(initial=0)) for side in (ours, theirs)),
        min(float(ours.weights @ ours.found), 3) / 3,
    ]


def closeness(embedder: Embedder, a: str, b: str) -> float:
    vectors = embedder.embed([a, b])
    return float(vectors[0] @ vectors[1])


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
    """Short ones, such as "PR" and "API", are kinds of thing more often than names."""
    names = (s.flags(word.is_name and len(word.text) > 3 for word in s.words) * s.literal for s in (ours, theirs))
    return max(float(each.max(initial=0)) for each in names)


def _slots(ours: Side, theirs: Side) -> list[float]:
    swaps = swapped(ours, theirs)
    return [
        max((s.unlike for s in swaps if s.ours.role == s.theirs.role == role and s.narrows == narrows), default=0)
        for role in ("thing", "party", "detail")
        for narrows in (True, False)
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
