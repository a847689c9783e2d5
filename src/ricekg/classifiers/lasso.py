"""Choosing genes with the Lasso, and the default model for expression."""

from typing import Any, Self

import numpy as np
from scipy.special import ndtri
from scipy.stats import rankdata
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.linear_model import Lasso, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.utils.validation import check_is_fitted, validate_data

from ricekg.classifiers.tabular import Array, TableClassifier

_BROAD_GENES = 300
# Ranks among fewer genes than this lose more than they tidy.
_FEWEST_GENES_TO_RANK = 100


class _ClassSelector(SelectorMixin, BaseEstimator):
    """Chooses genes for each class against the rest."""

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, dtype=np.float64)
        X, classes = StandardScaler().fit_transform(X), np.unique(y)
        self.support_ = np.zeros(X.shape[1], bool)
        for label in classes[1:] if len(classes) == 2 else classes:
            target = (y == label) - np.mean(y == label)
            pull = np.abs(target @ X) / len(y)
            self.support_[pull.argmax()] = True
            self.support_[self._choose(X, target, pull)] = True
        return self

    def _choose(self, X: Array, target: Array, pull: Array) -> Array:
        raise NotImplementedError

    def _get_support_mask(self) -> Array:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


class LassoSelector(_ClassSelector):
    """`penalty` is a share of the least penalty that would keep no gene, so it suits any scale and size."""

    def __init__(self, penalty: float = 0.5) -> None:
        self.penalty = penalty

    def _choose(self, X: Array, target: Array, pull: Array) -> Array:
        lasso = Lasso(max(self.penalty * pull.max(), 1e-12), tol=1e-3, max_iter=5000)
        return np.flatnonzero(lasso.fit(X, target).coef_)


class CorrelationSelector(_ClassSelector):
    """The `k` genes that go most closely with each class."""

    def __init__(self, k: int = _BROAD_GENES) -> None:
        self.k = k

    def _choose(self, X: Array, target: Array, pull: Array) -> Array:
        return np.argsort(-pull, kind="stable")[: self.k]


def normal_scores(X: Array) -> Array:
    """Gives every sample the same distribution, from its own values alone."""
    return np.asarray(ndtri(rankdata(X, axis=1) / (X.shape[1] + 1)))


class SparseAndBroadClassifier(TableClassifier):
    """The mean of three logistic regressions: two on a few Lasso genes, and one on hundreds.

    A class may show in a handful of markers or faintly in many genes, and a few dozen samples cannot
    tell which. `support_` marks the genes that the Lasso chose.
    """

    def _fit(self, X: Array, y: Array) -> None:
        sparse = [
            make_pipeline(LassoSelector(penalty), StandardScaler(), LogisticRegression(max_iter=1000))
            for penalty in (0.5, 0.7)
        ]
        broad = make_pipeline(
            FunctionTransformer(normal_scores if X.shape[1] >= _FEWEST_GENES_TO_RANK else None),
            CorrelationSelector(),
            StandardScaler(),
            LogisticRegression(alpha=20, max_iter=1000),
        )
        self.estimators_ = [model.fit(X, y) for model in (*sparse, broad)]
        self.support_ = np.any([model[0].support_ for model in sparse], axis=0)

    def _probabilities(self, X: Array) -> Array:
        return np.asarray(np.mean([model.predict_proba(X) for model in self.estimators_], axis=0))
