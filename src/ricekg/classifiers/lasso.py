"""Choosing genes with the Lasso, and the default model for expression."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.special import ndtri
from scipy.stats import rankdata
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.linear_model import Lasso, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.validation import check_is_fitted, validate_data

from ricekg.classifiers.tabular import Array, TableClassifier

_BROAD_GENES = 1000
# Ranks among fewer genes than this lose more than they tidy.
_FEWEST_GENES_TO_RANK = 100


class _ClassSelector(SelectorMixin, BaseEstimator):
    """Chooses genes for each class against the rest."""

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, dtype=np.float64)
        X, classes = StandardScaler().fit_transform(X), np.unique(y)
        self.support_ = np.zeros(X.shape[1], bool)
        for label in classes[1:] if len(classes) == 2 else classes:
            target = np.where(y == label, 1.0, 0.0) - np.mean(y == label)
            covariance = np.abs(target @ X) / len(y)
            self.support_[covariance.argmax()] = True
            self.support_[self._choose(X, target, covariance)] = True
        return self

    def _choose(self, X: Array, target: Array, covariance: Array) -> Array:
        raise NotImplementedError

    def _get_support_mask(self) -> Array:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


@dataclass(eq=False, repr=False)
class LassoSelector(_ClassSelector):
    """The genes that the Lasso keeps. `penalty` is a share of the least one that would keep none."""

    penalty: float = 0.5

    def _choose(self, X: Array, target: Array, covariance: Array) -> Array:
        lasso = Lasso(max(self.penalty * covariance.max(), 1e-12), tol=1e-3, max_iter=5000)
        return np.flatnonzero(lasso.fit(X, target).coef_)


@dataclass(eq=False, repr=False)
class CorrelationSelector(_ClassSelector):
    """The `k` genes that go most closely with each class."""

    k: int = _BROAD_GENES

    def _choose(self, X: Array, target: Array, covariance: Array) -> Array:
        return np.argsort(-covariance, kind="stable")[: self.k]


def normal_scores(X: Array) -> Array:
    """Gives every sample the same distribution, from its own values alone."""
    return np.asarray(ndtri(rankdata(X, axis=1) / (X.shape[1] + 1)))


class SparseAndBroadClassifier(TableClassifier):
    """The mean of logistic regressions on a few Lasso genes and on a thousand, by value and by rank.

    A class may show in a handful of markers or faintly in many genes, and a few dozen samples cannot
    tell which. `support_` marks the genes that the Lasso chose by value.
    """

    def _fit(self, X: Array, y: Array) -> None:
        by_value, by_rank = (
            [
                *(_regression(LassoSelector(penalty), 1).fit(view, y) for penalty in penalties),
                _regression(CorrelationSelector(), 20).fit(view, y),
            ]
            for view, penalties in zip(_views(X), ((0.5, 0.7), (0.6,)), strict=True)
        )
        self.estimators_ = [by_value, by_rank]
        self.support_ = np.any([model[0].support_ for model in by_value[:-1]], axis=0)

    def _probabilities(self, X: Array) -> Array:
        views = zip(_views(X), self.estimators_, strict=True)
        each = [one.predict_proba(view) for view, models in views for one in models]
        return np.asarray(np.mean(each, axis=0))


def _views(X: Array) -> tuple[Array, Array]:
    return X, normal_scores(X) if X.shape[1] >= _FEWEST_GENES_TO_RANK else X


def _regression(selector: _ClassSelector, alpha: float) -> Any:
    return make_pipeline(selector, StandardScaler(), LogisticRegression(alpha=alpha, max_iter=1000))
