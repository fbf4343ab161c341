"""Training the weights that tell which of someone's kinds of work a request is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from nightwiki.lessons.trained import Network
from nightwiki.lessons.works import Work, measure_works
from nightwiki.reading.embedding import Embedder
from training.lessons_data import read_lines
from training.lessons_fitting import save_network

PENALTY = 3.0
LEAK = 0.85
"""What a leak costs, against a miss. Less, since a rule is shown with the task that it was taught for."""
ANOTHERS = 1.3
"""The least weight of the last measure, that the request is for someone else, whatever the examples say."""
STEPS = 4000


@dataclass(frozen=True)
class Job:
    """A session, later requests for the same work, and requests for neighbouring work."""

    task: str
    answer: str
    rule: str
    fitting: list[str]
    neighbours: list[str]


def read_trades() -> list[list[Job]]:
    """Each is one person's memory."""
    trades: list[list[Job]] = []
    for line in read_lines("lessons-works", aside=False):
        if line.startswith("= "):
            trades.append([])
        else:
            task, answer, rule, fitting, neighbours = line.split("|")
            trades[-1].append(Job(task, answer, rule, fitting.split(";"), neighbours.split(";")))
    return trades


def work_examples(jobs: Sequence[Job], embedder: Embedder) -> Iterator[tuple[list[float], int]]:
    for own, job in enumerate(jobs):
        for number, request in enumerate((*job.fitting, *job.neighbours)):
            fits = number < len(job.fitting)
            works = [_work(request, each, (), embedder) for each in jobs]
            memories = [(works, own)]
            # Also as the only thing remembered, and after a second session.
            again = [each for each in job.fitting if each != request][number % 4 :][:1]
            second = [*works[:own], _work(request, job, again, embedder), *works[own + 1 :]]
            memories += [(works[own : own + 1], 0), (second, own)]
            if fits:  # and before this work was ever done
                memories += [([*works[:own], *works[own + 1 :]], -1)]
            for memory, meant in memories:
                for place, measures in measure_works(embedder, request, memory):
                    if place == meant or fits:
                        yield measures, int(fits and place == meant)


def train_works(embedder: Embedder) -> None:
    features, answers = zip(*(each for jobs in read_trades() for each in work_examples(jobs, embedder)), strict=True)
    save_network(fit_rising(features, answers), "works")


def fit_rising(features: Sequence[Sequence[float]], answers: Sequence[int]) -> Network:
    """A logistic regression with no weight below zero. Left free, it learns that a shared word means other work."""
    rows, truth = np.array(features), np.array(answers)
    middle, costs = rows.mean(axis=0), np.where(truth, 1, LEAK)
    weights, bias = np.zeros(rows.shape[1]), 0.0
    for _ in range(STEPS):
        errors = costs * (1 / (1 + np.exp(-((rows - middle) @ weights + bias))) - truth)
        weights = np.maximum(0, weights - (errors @ (rows - middle) + PENALTY * weights) / len(rows))
        weights[-1] = max(weights[-1], ANOTHERS)
        bias -= errors.mean()
    bias -= middle @ weights
    # A unit for each sign passes the sum through the hidden layer.
    layers = np.stack([-weights, weights], axis=1), np.array([-bias, bias]), np.eye(2), np.zeros(2)
    return Network(*(each.astype(np.float32) for each in layers))


def _work(request: str, job: Job, again: Sequence[str], embedder: Embedder) -> Work:
    vectors = embedder.embed([request, job.task, *again, job.rule])
    return Work((job.task, *again), (f"{job.task} {job.answer}",), (job.rule,), float((vectors[1:] @ vectors[0]).max()))
