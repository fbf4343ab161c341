"""Which of someone's known kinds of work a request is, judged by all that was said in each and against the others."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

import numpy as np

from nightwiki.lessons.lexicon import SMALL, act_of, kind_of, mean_alike
from nightwiki.lessons.measures import OF_THEM, closeness, is_for_another
from nightwiki.lessons.overlap import Side, has_rivals, line_up, swapped
from nightwiki.lessons.phrases import Word, read_phrase
from nightwiki.lessons.reader import Wording
from nightwiki.lessons.tasks import fit
from nightwiki.lessons.trained import load_network
from nightwiki.model.session import Turn
from nightwiki.reading.embedding import Embedder
from nightwiki.reading.local.words import stem, tokens

MOST_WEIGHED = 3
MOST_TASKS = 3
LONGEST_SETTING, LONGEST_TURN = 600, 200
STRANGER = 0.25
"""The score of unrelated work."""
BEHIND = 0.2
"""Work that scores this much less than the best is not what is meant."""


@dataclass(frozen=True)
class Work:
    tasks: tuple[str, ...]
    """The ways in which it was asked for, nearest to the request first."""
    settings: tuple[str, ...]
    rules: tuple[str, ...]
    nearness: float
    """The request's best cosine with one of its entries."""


def setting_of(turns: Sequence[Turn]) -> str:
    """How a session opens. The agent's answer names the client, the system and the document, where the user may not."""
    asked = [turn.text for turn in turns if turn.role == "user"][:1]
    answered = [turn.text for turn in turns if turn.role == "assistant" and turn.text][:2]
    return " ".join(" ".join(text[:LONGEST_TURN].split()) for text in (*asked, *answered))[:LONGEST_SETTING]


def recognise(embedder: Embedder, request: str, works: Sequence[Work]) -> list[float]:
    """For each, the chance that the request is that work; 0.5 is the bar."""
    chances = [0.0] * len(works)
    for place, measures in measure_works(embedder, request, works):
        chances[place] = load_network("works").chances(measures)[1]
    return chances


def measure_works(embedder: Embedder, request: str, works: Sequence[Work]) -> Iterator[tuple[int, list[float]]]:
    """Of the few likeliest, each with its place. In every measure, more speaks for the same work."""
    asked = [word for word in read_phrase(request).words if not word.is_light]
    if not asked or not works:
        return
    known = [frozenset().union(*map(_stems, (*work.tasks, *work.settings, *work.rules))) for work in works]
    heard = np.array([[word.stem in roots for word in asked] for roots in known], np.float32)
    # A word that many kinds of work share says little for any.
    telling = (heard / np.maximum(heard.sum(axis=0), 1)).sum(axis=1)
    scores = np.array([work.nearness for work in works]) + 0.5 * telling / (len(asked) + 1)
    for place in np.argsort(-scores, kind="stable")[:MOST_WEIGHED].tolist():
        work = works[place]
        if scores[place] < max(STRANGER, scores.max() - BEHIND):
            return
        if _is_anothers(embedder, request, work, known[place]):
            continue
        elsewhere = heard.max(axis=0) * (1 - heard[place])
        compared = [_against(embedder, request, task, work, known[place]) for task in work.tasks[:MOST_TASKS]]
        rivalry = [5 * float(scores[place] - scores.max()), -float(elsewhere.mean())]
        yield place, [*rivalry, *max(compared, key=sum)]


def _is_anothers(embedder: Embedder, request: str, work: Work, known: frozenset[str]) -> bool:
    """It names a client, product or environment of its own, and none that the sessions mention."""
    names = {word.stem for text in (request, *work.tasks) for word in read_phrase(text).words if _is_name(word)}
    if names & known & _stems(request):
        return all(_has_rival(embedder, request, task) for task in work.tasks[:MOST_TASKS])
    return any(is_for_another(embedder, request, task) for task in work.tasks[:MOST_TASKS])


def _has_rival(embedder: Embedder, request: str, task: str) -> bool:
    return has_rivals(*line_up(read_phrase(task).words, read_phrase(request).words, embedder))


def _against(embedder: Embedder, request: str, task: str, work: Work, known: frozenset[str]) -> list[float]:
    """With one wording of the work. A word that its sessions used anywhere is no sign of other work."""
    asked, own = read_phrase(request), read_phrase(task)
    ours, theirs = line_up(own.words, asked.words, embedder)
    explained = theirs.flags(word.stem in known for word in asked.words)
    alike = theirs.flags(any(mean_alike(word.stem, root) for root in known) for word in asked.words)
    theirs = replace(theirs, found=np.maximum.reduce([theirs.found, explained, 0.6 * alike]))
    whole = " ".join((*(work.settings or work.tasks)[:1], *work.rules[:1]))
    # What is left when the shared words are taken away tells another wording from another job for the same client.
    rest = [_unshared(side) for side in (ours, theirs)]
    nameless = " ".join(word.text for word in asked.words if not word.is_name)
    ruled = frozenset().union(*map(_stems, work.rules))
    echoed = ours.flags(word.stem in ruled and not word.is_light for word in own.words)
    kinds = theirs.flags(_is_kind(word) for word in asked.words)
    # Whom or what the work is for. With no capitals to go by, that is what the rules point back to.
    is_of_them = any(map(OF_THEM.search, work.rules))
    anchors = ours.flags(_is_name(w) or (w.role == "party" and (is_of_them or w.stem in ruled)) for w in own.words)
    shares_name = any(_is_name(w) and w.stem in known for w in asked.words) or bool((anchors * ours.found > 0.8).any())
    lacks_name = bool(anchors.any()) and not shares_name
    own_party = theirs.lacking(theirs.flags(word.role == "party" for word in asked.words))
    swaps, near = swapped(ours, theirs), 1.5 * closeness(embedder, own.gist, asked.gist)
    return [
        fit(embedder, request, [Wording("", task)])[0],
        2 * closeness(embedder, own.core, asked.core),
        2 * closeness(embedder, *rest) if all(rest) else near,
        2 * closeness(embedder, rest[1], whole) if rest[1] else near,
        2 * closeness(embedder, request, whole),
        float(shares_name),
        2 * closeness(embedder, nameless, whole),
        theirs.share(theirs.found),
        ours.share(ours.found),
        float((echoed * ours.found).max(initial=0)),
        -ours.lacking(echoed),
        -float(lacks_name and is_of_them),
        shares_name * (closeness(embedder, nameless, whole) - STRANGER),
        -theirs.lacking(kinds),
        *(-max((swap.unlike for swap in swaps if swap.narrows == narrows), default=0) for narrows in (True, False)),
        -2 * _copied(own.text, asked.text) * min(ours.lacking(), theirs.lacking()),
        -lacks_name * own_party,
    ]


def _unshared(side: Side) -> str:
    own = (word for word, same in zip(side.words, side.literal, strict=True) if not same)
    return " ".join(word.text for word in own if not (word.is_light or word.is_name))


def _copied(ours: str, theirs: str) -> float:
    """Where the sentence is the same but for a word or two, those words are meant."""
    a, b = (set(pairwise(text.casefold().split())) for text in (ours, theirs))
    return len(a & b) / max(3, min(len(a), len(b)))


def _is_name(word: Word) -> bool:
    return word.is_name and not word.is_vague


def _is_kind(word: Word) -> bool:
    return not word.is_light and word.role != "detail" and bool(kind_of(word.stem) or act_of(word.stem))


@lru_cache(maxsize=5_000)
def _stems(text: str) -> frozenset[str]:
    said = (token.partition("'")[0] for token in tokens(text))
    own = {stem(word) for word in said if word.isalnum() and word not in SMALL}
    return frozenset(own | {word.stem for word in read_phrase(text).words})
