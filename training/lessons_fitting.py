"""Fitting and saving a small network over a few dozen measures."""

import warnings
from collections.abc import Sequence
from dataclasses import asdict

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from nightwiki.lessons.trained import WEIGHTS, Network, load_network

SEEDS = 5


def fit_network(features: Sequence[Sequence[float]], labels: Sequence[int], *, penalty: float) -> Network:
    """Several networks from different starts, side by side as one, since each alone is erratic on so little data."""
    with warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):
        models = [
            MLPClassifier((12,), solver="lbfgs", alpha=penalty, max_iter=150, random_state=seed).fit(features, labels)
            for seed in range(SEEDS)
        ]
    outer = np.vstack([model.coefs_[1] for model in models]) / SEEDS
    bias = np.mean([model.intercepts_[1] for model in models], axis=0)
    if len(bias) == 1:
        outer, bias = np.hstack([-outer, outer]) / 2, np.hstack([-bias, bias]) / 2
    inner, inner_bias = np.hstack([m.coefs_[0] for m in models]), np.hstack([m.intercepts_[0] for m in models])
    return Network(*(each.astype(np.float32) for each in (inner, inner_bias, outer, bias)))


def save_network(network: Network, name: str) -> None:
    np.savez_compressed(WEIGHTS / f"{name}.npz", **asdict(network))
    load_network.cache_clear()
