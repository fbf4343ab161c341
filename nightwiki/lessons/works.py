"""Which of someone's known kinds of work a request is, judged by all that was said in each and against the others."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from nightwiki.lessons.lexicon import SMALL, act_of, kind_of, mean_alike
from nightwiki.lessons.measures import OF_THEM, closeness, is_for_another
from nightwiki.lessons.overlap import Side, has_rivals, line_up, swapped
from nightwiki.lessons.phrases import Word, read_phrase
from nightwiki.lessons.reader import Wording
from nightwiki.lessons.tasks import fit
from nightwiki.lessons.trained import load_network
from nightwiki.model.session import Turn
from nightwiki.reading.embedding import Embedder, Vectors
from nightwiki.reading.local.words import stem, tokens

MOST_WEIGHED = 3
MOST_TASKS = 3
LONGEST_SETTING, LONGEST_TURN = 600, 200
STRANGER = 0.25
"""The nearness of unrelated work, which stands in for a rival where there is none."""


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
    """Of the few likeliest, each with its place."""
    asked = [word for word in read_phrase(request).words if not word.is_light]
    if not asked or not works:
        return
    known = [frozenset().union(*map(_stems, (*work.tasks, *work.settings, *work.rules))) for work in works]
    holders = Counter(root for roots in known for root in roots)
    heard = np.array([[word.stem in roots for word in asked] for roots in known], np.float32)
    # A word that many kinds of work share says little for any.
    telling = (heard / np.maximum(heard.sum(axis=0), 1)).sum(axis=1)
    scores = np.array([work.nearness for work in works]) + 0.5 * telling / (len(asked) + 1)
    for place in np.argsort(-scores, kind="stable")[:MOST_WEIGHED].tolist():
        work, lead = works[place], scores[place] - np.delete(scores, place).max(initial=STRANGER)
        if scores[place] < STRANGER:
            return
        elsewhere = np.delete(heard, place, axis=0).max(axis=0, initial=0) * (1 - heard[place])
        compared = [_against(embedder, request, task, work, known[place], holders) for task in work.tasks[:MOST_TASKS]]
        measures = [
            2 * work.nearness,
            2 * closeness(embedder, request, _whole(work)),
            *(2 * float(np.clip(lead, *ends)) for ends in ((-0.4, 0), (0, 0.3))),
            min(float(telling[place]), 3) / 2,
            float(heard[place].mean()),
            float(elsewhere.mean()),
            max((float(each) for word, each in zip(asked, elsewhere, strict=True) if word.is_name), default=0),
        ]
        best = max(compared, key=lambda each: sum(each[:4]))
        yield place, measures + best


def _against(
    embedder: Embedder, request: str, task: str, work: Work, known: frozenset[str], holders: Counter[str]
) -> list[float]:
    """One wording of the work. A word of the request that its sessions used anywhere is no sign of other work."""
    asked, own = read_phrase(request), read_phrase(task)
    ours, theirs = line_up(own.words, asked.words, embedder)
    explained = [1.0 if w.stem in known else 0.6 * any(mean_alike(w.stem, r) for r in known) for w in asked.words]
    theirs = Side(theirs.words, theirs.weights, theirs.literal, np.maximum(theirs.found, np.float32(explained)))
    rare = np.array([1 / max(1, holders[word.stem]) for word in own.words], np.float32)
    names = [side.flags(_is_name(word) for word in side.words) for side in (ours, theirs)]
    shared = max(
        float((flags * (side.found > 0.9)).max(initial=0)) for flags, side in zip(names, (ours, theirs), strict=True)
    )
    swaps = swapped(ours, theirs)
    kinds = [
        s.flags(not w.is_light and w.role != "detail" and bool(kind_of(w.stem) or act_of(w.stem)) for w in s.words)
        for s in (ours, theirs)
    ]
    ruled = frozenset().union(*map(_stems, work.rules))
    echoed = ours.flags(word.stem in ruled and not word.is_light for word in own.words)
    is_of_them = any(map(OF_THEM.search, work.rules))
    rest = [
        " ".join(w.text for w, same in zip(s.words, s.literal, strict=True) if not (same or w.is_light or w.is_name))
        for s in (ours, theirs)
    ]
    nameless = [" ".join(w.text for w in s.words if not w.is_name) for s in (ours, theirs)]
    return [
        2 * closeness(embedder, own.gist, asked.gist),
        2 * closeness(embedder, own.core, asked.core),
        ours.share(ours.found, rare),
        theirs.share(theirs.found),
        shared,
        2 * closeness(embedder, *rest) if all(rest) else 1,
        2 * closeness(embedder, rest[1], _whole(work)) if rest[1] else 1,
        2 * closeness(embedder, *nameless),
        2 * closeness(embedder, nameless[1], _whole(work)),
        2 * closeness(embedder, nameless[1], _whole(work)) * shared,
        ours.lacking(echoed),
        float((echoed * ours.found).max(initial=0)),
        float(names[0].any()) * (1 - shared) * is_of_them,
        min(len(theirs.words), 8) / 8,
        fit(embedder, request, [Wording("", task)])[0],
        float(names[0].any()) * (1 - shared),
        min(ours.lacking_name, theirs.lacking_name),
        theirs.lacking_name,
        float(has_rivals(ours, theirs)),
        float(is_for_another(embedder, request, task)),
        *(max((swap.unlike for swap in swaps if swap.narrows == narrows), default=0) for narrows in (True, False)),
        *(each for side, kind in zip((ours, theirs), kinds, strict=True) for each in _missing(side, kind)),
        _copied(own.text, asked.text) * min(ours.lacking(), theirs.lacking()),
        _copied(own.text, asked.text),
    ]


def _whole(work: Work) -> str:
    return " ".join((*(work.settings or work.tasks)[:1], *work.rules[:1]))


def _missing(side: Side, kinds: Vectors) -> list[float]:
    heads = side.flags(word.is_head for word in side.words)
    return [
        side.lacking(side.narrowing),
        side.lacking(heads),
        side.lacking(kinds),
        float((kinds * side.found).max(initial=0)),
        side.lacking(side.flags(word.role == "party" for word in side.words)),
    ]


def _copied(ours: str, theirs: str) -> float:
    """Where the sentence is the same but for a word or two, those words are meant."""
    a, b = ({*zip(said, said[1:], strict=False)} for said in (ours.casefold().split(), theirs.casefold().split()))
    return len(a & b) / max(1, min(len(a), len(b)))


def _is_name(word: Word) -> bool:
    return word.is_name and not word.is_vague


@lru_cache(maxsize=5_000)
def _stems(text: str) -> frozenset[str]:
    said = (token.partition("'")[0] for token in tokens(text))
    own = {stem(word) for word in said if word.isalnum() and word not in SMALL}
    return frozenset(own | {word.stem for word in read_phrase(text).words})
