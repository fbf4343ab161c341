"""Whether a newer rule or fact repeats an older one, replaces it, or stands apart."""

import re
from difflib import SequenceMatcher

from nightwiki.lessons.lexicon import MAKING, SMALL
from nightwiki.lessons.local.demands import Demand, amounts_in, numbers_in, read_demand, words_in
from nightwiki.lessons.local.matters import choices_in, matters_in
from nightwiki.lessons.local.undoing import undoes
from nightwiki.lessons.measures import closeness, is_for_another
from nightwiki.lessons.overlap import has_rivals, line_up
from nightwiki.lessons.phrases import read_phrase
from nightwiki.lessons.reader import Relation, Wording
from nightwiki.lessons.scopes import find_scope, find_work, is_for_all_work
from nightwiki.lessons.tasks import fit
from nightwiki.lessons.trained import load_network
from nightwiki.reading.embedding import Embedder
from nightwiki.reading.local.words import cue, stem

RELATIONS: tuple[Relation, ...] = ("apart", "repeats", "replaces")
SURE = 0.6
"""Above a half, since a wrong "replaces" loses the older instruction."""
CERTAIN = 0.75
"""A wrong "repeats" loses the newer one, while a missed one only keeps a duplicate."""

_CHANGE = cue(
    r"""instead|now|any ?more|no longer|switch\w*|chang\w+|mov(?:ed|ing)|scratch|scrap|(?<!n't )forget|ignore|stop|new
    |after all|back to|used to|took over|taken over|replac\w+|went (?:up|down)|raised|lowered|actually|can|fine|old"""
)
_REVERSAL = cue(r"(?<!from )now|any ?more|no longer|after all")
_ADDITION = cue(r"also|as well|too(?=\W*$)|in addition|on top of|additionally|another|plus")
_PREDICATE = cue(r"is|are|has|have|was|will|\w+s(?= (?:on|in|at|to|the|a|an|\d+)\b)")
_AGAIN = cue(r"again|as i said|like i said|told you|remember|reminder|still|as (?:usual|before|always)|forg[eo]t to")


def relate_pair(older: Wording, newer: Wording, embedder: Embedder) -> Relation:
    if not same_work(older, newer, embedder):
        return "apart"
    if older.text.casefold().split() == newer.text.casefold().split():
        return "repeats"
    apart, repeats, replaces = load_network("relations").chances(relation_measures(older, newer, embedder))
    if _REVERSAL.search(newer.text) and not _REVERSAL.search(older.text):
        repeats, replaces = 0, repeats + replaces
    relation = choose([apart, repeats, replaces])
    if relation == "apart" and repeats < 0.5 and _is_one_skill(older, newer) and undoes(older, newer, embedder):
        return "replaces"
    says_more = numbers_in(read_demand(newer.text).wanted) - numbers_in(older.text)
    return "apart" if relation == "repeats" and says_more else relation


def choose(chances: list[float]) -> Relation:
    apart, repeats, replaces = chances
    if repeats >= CERTAIN:
        return "repeats"
    # Where it either repeats or replaces, keeping only the newer loses nothing.
    return "replaces" if replaces >= SURE or (apart < 0.2 and replaces > 0.3) else "apart"


def same_work(older: Wording, newer: Wording, embedder: Embedder) -> bool:
    """The newer must cover the older's work: an exception for one task leaves a rule for all work standing."""
    named = [find_scope(each.text) or find_work(each.text, each.task) for each in (older, newer)]
    if all(named) and is_for_another(embedder, *named):
        return False
    if _is_one_skill(older, newer) and not find_scope(older.text):
        return True
    if not older.task:
        return not newer.task or (not is_for_all_work(older.text) and fit(embedder, newer.task, [older])[0] >= 0.5)
    if not newer.task:
        if named[1] and not is_for_all_work(newer.text):
            return fit(embedder, older.task, [Wording("", named[1])])[0] >= 0.5
        return not is_for_another(embedder, older.task, newer.text)
    covers = fit(embedder, older.task, [newer])[0] >= 0.4
    # A task can be worded too narrowly to fit back, but a rule that its own words widen is not merely that.
    return covers or (not find_scope(older.text) and fit(embedder, newer.task, [older])[0] >= 0.5)


def _is_one_skill(older: Wording, newer: Wording) -> bool:
    return bool(older.task and newer.task and older.skill) and older.skill == newer.skill


def relation_measures(older: Wording, newer: Wording, embedder: Embedder) -> list[float]:
    old, new = read_demand(older.text), read_demand(newer.text)
    # That both name their task says nothing about whether they settle the same matter.
    known = {word.stem for each in (older, newer) for word in read_phrase(each.task).words}
    own = [[word for word in words_in(each.text) if word.stem not in known] for each in (old, new)]
    ours, theirs = line_up(own[0], own[1], embedder)
    rest = [" ".join(w.text for w, same in zip(s.words, s.literal, strict=True) if not same) for s in (ours, theirs)]
    numbers = numbers_in(old.wanted or old.text), numbers_in(new.wanted or new.text)
    units = amounts_in(old.wanted or old.text), amounts_in(new.wanted or new.text)
    matters = matters_in(old.text), matters_in(new.text)
    scopes = [words_in(find_scope(each.text) or ("" if older.task else _subject(each.text))) for each in (old, new)]
    here, there = line_up(scopes[0], scopes[1], embedder)
    return [
        closeness(embedder, old.text, new.text),
        closeness(embedder, *(" ".join(word.text for word in each) for each in own)),
        closeness(embedder, *rest) if all(rest) else 0.7,
        *(each for s in (ours, theirs) for each in (s.share(s.found), s.share(s.literal), s.lacking(), s.lacking_name)),
        min(ours.lacking_name, theirs.lacking_name),
        min(ours.lacking(ours.narrowing), theirs.lacking(theirs.narrowing)),
        min(float(ours.literal.sum()), 3) / 3,
        float(has_rivals(ours, theirs)),
        min(here.lacking(), there.lacking()),
        min(here.lacking_name, there.lacking_name),
        float(has_rivals(here, there)),
        float(all(numbers) and numbers[0] != numbers[1]),
        float(all(numbers) and numbers[0] == numbers[1]),
        float(bool(numbers[0]) != bool(numbers[1])),
        float(bool(numbers[0] & numbers_in(new.refused) - numbers[1])),
        float(bool(matters[0] & matters[1])),
        float(all(matters) and not matters[0] & matters[1]),
        *_choices(old, new),
        *_frames(old, new),
        float(bool(units[0].keys() & units[1].keys()) and not units[0].items() & units[1].items()),
        float(all(units) and not units[0].keys() & units[1].keys()),
        *(min(float((1 - side.found).sum()), 3) / 3 for side in (ours, theirs)),
        *_stances(old, new, known, embedder),
        *(float(bool(pattern.search(newer.text))) for pattern in (_CHANGE, _ADDITION, _AGAIN)),
        float(not older.task),
    ]


def _subject(fact: str) -> str:
    return _PREDICATE.split(fact)[0][:60]


def _frames(old: Demand, new: Demand) -> list[float]:
    """Whether it is the same sentence with one thing put in another's place."""
    ours, theirs = ([stem(word) for word in re.findall(r"\w+", each.wanted or each.text)] for each in (old, new))
    matcher = SequenceMatcher(None, ours, theirs, autojunk=False)
    changes = [each for each in matcher.get_opcodes() if each[0] == "replace"]
    kept = [word for block in matcher.get_matching_blocks() for word in ours[block.a : block.a + block.size]]
    named = min(sum(word not in SMALL and word not in MAKING for word in kept), 3) / 3
    is_single = len(changes) == 1
    return [
        matcher.ratio(),
        named * is_single,
        named * (is_single and changes[0][2] == len(ours)),
        float(bool(changes) and changes[0][1] <= 1 and changes[0][2] < len(ours)),
        float(len(changes) > 1),
        float(ours[:1] == theirs[:1]),
    ]


def _choices(old: Demand, new: Demand) -> list[float]:
    ours, theirs = choices_in(old.wanted), choices_in(new.wanted)
    return [
        float(bool({family for family, _ in ours - theirs} & {family for family, _ in theirs - ours})),
        float(bool(ours & theirs)),
        float(bool((ours - theirs) & choices_in(new.refused) or (theirs - ours) & choices_in(old.refused))),
    ]


def _stances(old: Demand, new: Demand, known: set[str], embedder: Embedder) -> list[float]:
    """How far each wants or refuses what the other wants or refuses."""
    measures = [float(bool(each.refused)) for each in (old, new)]
    for ours in (old.wanted, old.refused):
        for theirs in (new.wanted, new.refused):
            own = ([word for word in words_in(text) if word.stem not in known] for text in (ours, theirs))
            a, b = line_up(next(own), next(own), embedder)
            shares = (a.share(a.found), b.share(b.found)) if a.words and b.words else (0.0, 0.0)
            measures += [max(shares), min(shares), float(a.found.max(initial=0))]
    return measures
