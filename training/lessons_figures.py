"""Figures for the reader of sessions, on the examples kept aside. Needs only numpy, so the tests use it too."""

from collections import defaultdict

from nightwiki.lessons.local.reader import LocalSessionReader
from nightwiki.lessons.local.remarks import as_heard, remark_terms
from nightwiki.lessons.reader import Wording
from nightwiki.lessons.tasks import fit
from nightwiki.lessons.trained import load_classifier
from nightwiki.model.session import Lesson
from nightwiki.reading.embedding import Embedder
from training.lessons_data import read_families, read_relations, read_remarks, read_stories

Figures = dict[str, list[bool]]
"""For each thing counted, whether it happened in each case."""


def fit_figures(embedder: Embedder) -> Figures:
    figures: Figures = defaultdict(list)
    for family in read_families(aside=True):
        kind = "wide rule" if family.is_wide or family.is_phrase else "rule" if family.rule.task else "subject"
        for name, requests in (("fits", family.fitting), ("leaks", family.neighbours)):
            figures[f"{kind} {name}"] += [fit(embedder, each, [family.rule])[0] >= 0.5 for each in requests]
    return figures


def relation_figures(embedder: Embedder) -> Figures:
    figures: Figures = defaultdict(list)
    cases = [case for group in read_relations(aside=True) for case in group]
    said = LocalSessionReader(embedder).relate([(older, newer) for older, newer, _ in cases])
    for (*_, truth), relation in zip(cases, said, strict=True):
        if truth == "apart":
            figures["wrongly replaced"].append(relation == "replaces")
        else:
            figures[f"{truth} found"].append(relation == truth)
        if truth != "repeats":
            figures["wrongly a repeat"].append(relation == "repeats")
    return figures


def remark_figures(embedder: Embedder) -> Figures:
    """Each sentence alone, with no turns around it."""
    figures: Figures = defaultdict(list)
    for label, text in read_remarks(aside=True):
        chances = load_classifier("remarks").chances(embedder.embed([as_heard(text)])[0], remark_terms(as_heard(text)))
        figures["sentences labelled right"].append(max(chances, key=chances.__getitem__) == label)
    return figures


def session_figures(embedder: Embedder) -> Figures:
    figures: Figures = defaultdict(list)
    stories = read_stories(aside=True)
    summaries = LocalSessionReader(embedder).summarise([story.session for story in stories])
    for story, summary in zip(stories, summaries, strict=True):
        found = [[each for each in summary.lessons if _holds(each, meant)] for meant in story.lessons]
        figures["lessons found"] += map(bool, found)
        figures["false lessons"] += [not any(each in own for own in found) for each in summary.lessons]
        if story.later:
            figures["comes back"].append(any(_applies(each, story.later, embedder) for each in found[-1]))
        if story.neighbour:
            figures["reaches a neighbour"].append(any(_applies(each, story.neighbour, embedder) for each in found[-1]))
    return figures


def all_figures(embedder: Embedder) -> Figures:
    return fit_figures(embedder) | relation_figures(embedder) | remark_figures(embedder) | session_figures(embedder)


def print_figures(embedder: Embedder) -> None:
    for name, cases in all_figures(embedder).items():
        print(f"{name}: {sum(cases)} of {len(cases)}, {sum(cases) / len(cases):.2f}")


def _holds(lesson: Lesson, meant: str) -> bool:
    """Its lead-in may be left off."""
    return meant.rstrip(".")[len(meant) // 4 :] in lesson.quote


def _applies(lesson: Lesson, request: str, embedder: Embedder) -> bool:
    return not lesson.task or fit(embedder, request, [Wording(lesson.text, lesson.task)])[0] >= 0.5
