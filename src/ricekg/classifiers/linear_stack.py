"""A fitted term stack as plain arrays, so that it loads and predicts with NumPy alone."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ricekg.classifiers.term_views import VIEWS, Term, parse

type Scores = NDArray[np.float64]

CONTEXTS = "contexts"
_BATCH = 2_000


@dataclass(frozen=True)
class LinearLearner:
    rows: Mapping[
        str, int
    ]  # feature name to row of `weights`; the last row, of zeros, is for unseen features
    weights: NDArray[np.float32]

    @classmethod
    def of(cls, names: Sequence[str], weights: NDArray[Any]) -> Self:
        padded = np.vstack([weights, np.zeros(weights.shape[1])]).astype(np.float32)
        return cls(dict(zip(names, range(len(weights)), strict=True)), padded)

    def score(self, features: Sequence[Sequence[str]]) -> Scores:
        # Unseen features count towards a term's length, so an unfamiliar term gets weak scores.
        counts = np.fromiter(map(len, features), np.intp)
        rows = np.fromiter(map(self.rows.get, chain.from_iterable(features), repeat(-1)), np.intp)
        owners = np.repeat(np.arange(len(features)), counts)
        sums = [np.bincount(owners, column, len(features)) for column in self.weights[rows].T]
        return np.asarray(np.column_stack(sums) / np.sqrt(np.maximum(counts, 1))[:, None])


@dataclass(frozen=True)
class LinearStack:
    lexicon: Mapping[str, str]
    learners: Mapping[str, LinearLearner]
    top_weights: Scores
    top_intercept: Scores

    def base_scores(self, texts: Sequence[str]) -> dict[str, Scores]:
        terms = [parse(text) for text in texts]
        features = features_by_view(terms, self.lexicon)
        # Contexts are known when the stack is fitted, so their scores are stored under the term itself.
        features[CONTEXTS] = [[term.text] for term in terms]
        return {view: learner.score(features[view]) for view, learner in self.learners.items()}

    def predict_proba(self, texts: Sequence[str]) -> Scores:
        logits = np.empty((len(texts), len(self.top_intercept)))
        for start in range(0, len(texts), _BATCH):
            scores = np.hstack(list(self.base_scores(texts[start : start + _BATCH]).values()))
            logits[start : start + _BATCH] = scores @ self.top_weights + self.top_intercept
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        names = {name: list(learner.rows) for name, learner in self.learners.items()}
        return {
            "names": pack_json({"lexicon": self.lexicon, "features": names}),
            "top_weights": self.top_weights,
            "top_intercept": self.top_intercept,
            **{name: learner.weights[:-1] for name, learner in self.learners.items()},
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        names = unpack_json(arrays["names"])
        learners = {name: LinearLearner.of(rows, arrays[name]) for name, rows in names["features"].items()}
        return cls(names["lexicon"], learners, arrays["top_weights"], arrays["top_intercept"])


def features_by_view(terms: Sequence[Term], lexicon: Mapping[str, str]) -> dict[str, list[list[str]]]:
    """Each term's features in each view, and in one more view that joins them all."""
    features = {name: list(map(view, terms, repeat(lexicon))) for name, view in VIEWS.items()}
    return features | {"joint": [list(chain(*views)) for views in zip(*features.values(), strict=True)]}


def pack_json(value: object) -> NDArray[np.uint8]:
    return np.frombuffer(json.dumps(value, ensure_ascii=False).encode(errors="surrogatepass"), np.uint8)


def unpack_json(array: NDArray[Any]) -> Any:
    return json.loads(array.tobytes())
