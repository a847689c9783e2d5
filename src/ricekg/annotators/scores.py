"""Scores of pooled out-of-fold predictions, with 95% intervals."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from scipy.stats import binomtest

from ricekg.classifiers.tabular import Array

type Metrics = Callable[[Array], Mapping[str, float]]

_RESAMPLES = 400


class Score(NamedTuple):
    metric: str
    value: float
    low: float | None = None
    high: float | None = None


def score_predictions(
    truth: Array,
    predicted: Array,
    groups: Array,
    positive: str = "",
    probability: Array | None = None,
    shares: Mapping[str, tuple[Array, Array]] | None = None,
) -> list[Score]:
    """Score predictions. Precision, recall and F1 are those of `positive`, or else the mean over the classes.

    `probability` is that of `positive`, or of the later of two classes. `shares` are more metrics, each as
    the rows counted and the rows that they are counted among. Intervals resample whole `groups`.
    """
    classes, codes = np.unique(np.concatenate([truth, predicted]), return_inverse=True)
    true, called = np.split(codes, 2)
    everyone = np.ones(len(true), bool)
    counted = {"accuracy": (true == called, everyone)}
    if positive:
        hits = (truth == positive) & (true == called)
        counted |= {"precision": (hits, predicted == positive), "recall": (hits, truth == positive)}
    counted |= shares or {}
    scored = np.flatnonzero(classes == positive) if positive else np.unique(true)
    parts = [_by_class(true, called, scored), _shares(counted)]
    if probability is not None:
        parts.append(_ranking(true == scored[-1], probability))

    def measure(weights: Array) -> dict[str, float]:
        return {name: value for part in parts for name, value in part(weights).items()}

    random, size = np.random.default_rng(0), groups.max() + 1
    draws = [
        measure(np.bincount(random.integers(size, size=size), minlength=size)[groups].astype(float))
        for _ in range(_RESAMPLES)
    ]
    scores = []
    for metric, value in measure(everyone.astype(float)).items():
        ends = [value, *np.quantile([draw[metric] for draw in draws], (0.025, 0.975))]
        if metric in counted and (among := counted[metric][1]).any():
            # Resampling a perfect result gives an interval of no width, which Wilson's does not.
            ends += binomtest(int(counted[metric][0].sum()), int(among.sum())).proportion_ci(method="wilson")
        scores.append(Score(metric, float(value), float(min(ends)), float(max(ends))))
    return scores


def _ratio(part: Array | float, whole: Array | float) -> Array:
    return np.asarray(part / np.maximum(whole, 1e-12))


def _by_class(true: Array, called: Array, scored: Array) -> Metrics:
    size = max(true.max(), called.max()) + 1

    def measure(weights: Array) -> dict[str, float]:
        hits = np.bincount(true, np.where(true == called, weights, 0), size)
        actual, claimed = np.bincount(true, weights, size), np.bincount(called, weights, size)
        # A resample can miss a small class, which says nothing about the model.
        present = scored[actual[scored] > 0] if actual[scored].any() else scored
        wholes = {"precision": claimed, "recall": actual, "f1": (actual + claimed) / 2}
        by_class = {name: float(_ratio(hits, whole)[present].mean()) for name, whole in wholes.items()}
        return {"accuracy": hits.sum() / weights.sum(), **by_class}

    return measure


def _shares(counted: Mapping[str, tuple[Array, Array]]) -> Metrics:
    return lambda weights: {
        name: float(_ratio(weights @ rows, weights @ among)) for name, (rows, among) in counted.items()
    }


def _ranking(is_positive: Array, probability: Array) -> Metrics:
    """Average precision and AUC. It sorts once, where scikit-learn would sort for every resample."""
    levels = np.unique(-probability, return_inverse=True)[1]

    def measure(weights: Array) -> dict[str, float]:
        good = np.bincount(levels, np.where(is_positive, weights, 0))
        bad = np.bincount(levels, weights) - good
        precision = _ratio(good.cumsum(), (good + bad).cumsum())
        return {
            "average_precision": float(_ratio(good @ precision, good.sum())),
            "auc": float(_ratio(bad @ (good.cumsum() - good / 2), good.sum() * bad.sum())),
        }

    return measure
