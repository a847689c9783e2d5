"""A fitted term stack as plain arrays, so that it loads and predicts with NumPy alone."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ricekg.classifiers.term_views import VIEWS, Lexicon, Term, parse

type Scores = NDArray[np.float64]

JOINT = "joint"
CONTEXTS = "contexts"
_BATCH = 500


@dataclass(frozen=True)
class FeatureTable:
    rows: Mapping[str, int]  # feature name to row of `weights`; a last row of zeros is for unseen features
    weights: NDArray[np.float32]

    @classmethod
    def of(cls, names: Sequence[str], weights: NDArray[Any]) -> Self:
        padded = np.vstack([weights, np.zeros(weights.shape[1], np.float32)], dtype=np.float32)
        return cls(dict(zip(names, range(len(weights)), strict=True)), padded)

    def total(self, features: Sequence[Sequence[str]]) -> Scores:
        """The sum of the weights of each term's features."""
        rows = np.fromiter(map(self.rows.get, chain.from_iterable(features), repeat(-1)), np.intp)
        owners = np.repeat(np.arange(len(features)), list(map(len, features)))
        return np.column_stack(
            [np.bincount(owners, column, len(features)) for column in self.weights[rows].T]
        )


@dataclass(frozen=True)
class LinearStack:
    """A fitted stack as arrays. A view's table has its own learner's weights, then the joint one's."""

    lexicon: Lexicon
    tables: Mapping[str, FeatureTable]
    top_weights: Scores
    top_intercept: Scores

    def base_scores(self, texts: Sequence[str]) -> dict[str, Scores]:
        terms = [parse(text) for text in texts]
        scores, shares, counts = {}, [], []
        for view, features in features_by_view(terms, self.lexicon).items():
            own, share = np.hsplit(self.tables[view].total(features), 2)
            counts.append(np.array(list(map(len, features))))
            shares.append(share)
            scores[view] = own * length_scale(counts[-1])
        scores[JOINT] = np.sum(shares, axis=0) * length_scale(np.sum(counts, axis=0))
        if CONTEXTS in self.tables:
            # Contexts are known when the stack is fitted, so their scores are stored under the term itself.
            scores[CONTEXTS] = self.tables[CONTEXTS].total([[term.text] for term in terms])
        return scores

    def predict_proba(self, texts: Sequence[str]) -> Scores:
        logits = np.empty((len(texts), len(self.top_intercept)))
        for start in range(0, len(texts), _BATCH):
            scores = np.hstack(list(self.base_scores(texts[start : start + _BATCH]).values()))
            logits[start : start + _BATCH] = scores @ self.top_weights + self.top_intercept
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        names = {name: list(table.rows) for name, table in self.tables.items()}
        return {
            "names": pack_json({"lexicon": self.lexicon, "features": names}),
            "top_weights": self.top_weights,
            "top_intercept": self.top_intercept,
            **{name: table.weights[:-1] for name, table in self.tables.items()},
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        names = unpack_json(arrays["names"])
        tables = {name: FeatureTable.of(rows, arrays[name]) for name, rows in names["features"].items()}
        return cls(Lexicon(*names["lexicon"]), tables, arrays["top_weights"], arrays["top_intercept"])


def features_by_view(terms: Sequence[Term], lexicon: Lexicon) -> dict[str, list[list[str]]]:
    return {name: list(map(view, terms, repeat(lexicon))) for name, view in VIEWS.items()}


def length_scale(counts: NDArray[Any]) -> Scores:
    """The factor that normalises a term's features. Unseen ones count too, which weakens its scores."""
    return np.asarray(1 / np.sqrt(np.maximum(counts, 1)).reshape(-1, 1))


def pack_json(value: object) -> NDArray[np.uint8]:
    return np.frombuffer(json.dumps(value, ensure_ascii=False).encode(errors="surrogatepass"), np.uint8)


def unpack_json(array: NDArray[Any]) -> Any:
    return json.loads(array.tobytes())
