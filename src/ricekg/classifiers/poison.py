"""Toxicity: the stack of Yang and Gao, the choice of features, and a guard against unfamiliar rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn import ensemble
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import pairwise_distances_argmin_min
from sklearn.model_selection import StratifiedKFold
from sklearn.neighbors import NearestNeighbors
from sklearn.utils import check_random_state

from ricekg.classifiers.tabular import Array, TableClassifier, TableEncoder

# Bounds the cost of the search for neighbours, which would otherwise grow with the square of the rows.
_MOST_REMEMBERED = 20_000
_MOST_PROBES = 2_000


def stack_learners(trees: int, seed: int | None) -> dict[str, Any]:
    return {
        "random-forest": ensemble.RandomForestClassifier(trees, random_state=seed),
        "gradient-boosting": ensemble.GradientBoostingClassifier(n_estimators=trees, random_state=seed),
        "adaboost": ensemble.AdaBoostClassifier(n_estimators=max(1, trees // 2), random_state=seed),
    }


@dataclass(eq=False, repr=False)
class PoisonStack(TableClassifier):
    """Out-of-fold probabilities of a forest, gradient boosting and AdaBoost feed a logistic regression."""

    n_estimators: int = 100
    cv: int = 5
    random_state: int | None = None

    def _fit(self, X: Array, y: Array) -> None:
        folds = max(2, min(self.cv, np.bincount(y).min()))
        self.estimator_ = ensemble.StackingClassifier(
            list(stack_learners(self.n_estimators, self.random_state).items()),
            LogisticRegression(),
            cv=StratifiedKFold(folds, shuffle=True, random_state=self.random_state),
        ).fit(X, y)


@dataclass(eq=False, repr=False)
class ImportantFeaturesClassifier(TableClassifier):
    """Ranks the columns by a forest's importance, and fits `estimator` to the best.

    `keep` is a number of columns, a share of the total importance, or the columns themselves.
    """

    _takes_gaps = True

    estimator: Any
    keep: int | float | Sequence[int] = 0.99
    categorical: Sequence[int] = ()
    one_hot: bool = True
    n_estimators: int = 30
    random_state: int | None = None

    def _fit(self, X: Array, y: Array) -> None:
        self.encoder_ = TableEncoder(self.categorical, self.one_hot).fit(X)
        encoded, sources = self.encoder_.transform(X), self.encoder_.sources_
        ranker = ensemble.RandomForestClassifier(self.n_estimators, random_state=self.random_state)
        self.feature_importances_ = np.bincount(sources, ranker.fit(encoded, y).feature_importances_)
        ranking = np.argsort(-self.feature_importances_, kind="stable")
        if isinstance(self.keep, float):
            enough = np.searchsorted(self.feature_importances_[ranking].cumsum(), self.keep)
            self.chosen_ = ranking[: enough + 1]
        elif isinstance(self.keep, int):
            self.chosen_ = ranking[: self.keep]
        else:
            self.chosen_ = ranking[np.isin(ranking, self.keep)]
        self.estimator_ = clone(self.estimator).fit(encoded[:, np.isin(sources, self.chosen_)], y)

    def _probabilities(self, X: Array) -> Array:
        chosen = np.isin(self.encoder_.sources_, self.chosen_)
        return np.asarray(self.estimator_.predict_proba(self.encoder_.transform(X)[:, chosen]))


@dataclass(eq=False, repr=False)
class GuardedClassifier(TableClassifier):
    """Predicts as `estimator` does, and tells which rows are unlike those that it learnt from.

    A squared distance counts each differing category as 1, and numbers in standard deviations.
    `radius_` is the distance within which `quantile` of the training rows have a neighbour.
    """

    _takes_gaps = True

    estimator: Any
    categorical: Sequence[int] = ()
    quantile: float = 0.99
    random_state: int | None = None

    def unseen_values(self, X: Any) -> Array:
        """For each cell, whether it is a category or a gap that its column never had in training."""
        X = self._checked(X)
        unseen = np.isnan(X) & ~self.had_gaps_
        for column, levels in self.encoder_.levels_.items():
            unseen[:, column] = ~np.isin(self._gaps_as_category(X[:, column]), levels)
        return np.asarray(unseen)

    def unfamiliar(self, X: Any) -> Array:
        distances = pairwise_distances_argmin_min(self._placed(self._checked(X)), self.remembered_)[1]
        return np.asarray((distances > self.radius_ + 1e-4) | self.unseen_values(X).any(axis=1))

    def _fit(self, X: Array, y: Array) -> None:
        self.estimator_ = clone(self.estimator).fit(X, y)
        self.had_gaps_ = np.isnan(X).any(axis=0)
        self.encoder_ = TableEncoder(self.categorical).fit(self._marked(X))
        encoded = self.encoder_.transform(self._marked(X))
        spread = encoded.std(axis=0)
        is_category = np.isin(self.encoder_.sources_, self.categorical)
        self.scale_ = np.where(is_category, np.sqrt(2), np.where(spread > 0, spread, 1))
        order = check_random_state(self.random_state).permutation(len(X))
        self.remembered_ = self._placed(X[order[:_MOST_REMEMBERED]])
        neighbours = NearestNeighbors(n_neighbors=2).fit(self.remembered_)
        distances = neighbours.kneighbors(self.remembered_[:_MOST_PROBES])[0][:, 1]
        self.radius_ = np.quantile(distances, self.quantile, method="lower")

    def _placed(self, X: Array) -> Array:
        return np.asarray(self.encoder_.transform(self._marked(X)) / self.scale_)

    def _marked(self, X: Array) -> Array:
        return np.where(np.isin(np.arange(X.shape[1]), self.categorical), self._gaps_as_category(X), X)

    @staticmethod
    def _gaps_as_category(values: Array) -> Array:
        return np.nan_to_num(values, nan=-1)
