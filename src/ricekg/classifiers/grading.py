"""Grading from references. Each `fit` also takes `ungraded` rows, which help to find the clusters."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import softmax
from sklearn.base import clone
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.preprocessing import StandardScaler

from ricekg.classifiers.clustering import TiedMixture
from ricekg.classifiers.tabular import Array, TableClassifier, class_means

_FEWEST_ROWS_FOR_A_FOREST = 30


class _Grader(TableClassifier):
    def fit(self, X: Any, y: Any, ungraded: Array | None = None) -> Self:
        X, y = self._training_set(X, y)
        self._grade(X, y, X if ungraded is None else np.vstack([X, ungraded]))
        return self

    def _grade(self, X: Array, y: Array, everything: Array) -> None:
        raise NotImplementedError


class NearestReference(_Grader):
    """The grade whose mean is nearest by Mahalanobis distance.

    The covariance is that within the grades. With few references it leans on that of all rows.
    """

    def _grade(self, X: Array, y: Array, everything: Array) -> None:
        self.scaler_ = StandardScaler().fit(everything)
        X, everything = self.scaler_.transform(X), self.scaler_.transform(everything)
        self.means_ = class_means(X, y)
        residuals, width = X - self.means_[y], X.shape[1]
        # With hardly more rows than traits, their correlations are noise.
        overall = (everything.T @ everything + width * np.eye(width)) / (len(everything) + width)
        covariance = (residuals.T @ residuals + width * overall) / (len(X) - len(self.means_) + width)
        self.precision_ = np.linalg.pinv(covariance, hermitian=True)

    def _probabilities(self, X: Array) -> Array:
        distances = cdist(self.scaler_.transform(X), self.means_, "mahalanobis", VI=self.precision_)
        return np.asarray(softmax(-np.square(distances) / 2, axis=1))


@dataclass(eq=False, repr=False)
class ClusterGrader(_Grader):
    """Clusters without looking at grades, then gives each cluster the grade nearest its centre (Li et al.).

    There is one cluster per grade unless `n_clusters` says otherwise. A probability is the share of the
    cluster's references that have the grade, so the grade given need not be the likeliest.
    """

    clusterer: Any
    n_clusters: int | None = None

    def predict(self, X: Any) -> Array:
        X = self._checked(X)
        return np.asarray(self.classes_[self.grades_[self.clusterer_.predict(X)]])

    def _grade(self, X: Array, y: Array, everything: Array) -> None:
        count = min(self.n_clusters or len(self.classes_), len(everything))
        self.clusterer_ = clone(self.clusterer).set_params(n_clusters=count).fit(everything)
        members = np.eye(count)[self.clusterer_.labels_] + 1e-12
        centres = members.T @ everything / members.sum(axis=0)[:, None]
        self.grades_ = NearestReference().fit(X, y, everything[len(X) :]).predict(centres)
        # Pseudocounts keep small counts modest: one for the grade given, and one spread evenly.
        counts = np.eye(len(self.classes_))[self.grades_] + 1 / len(self.classes_)
        np.add.at(counts, (self.clusterer_.labels_[: len(X)], y), 1)
        self.shares_ = counts / counts.sum(axis=1, keepdims=True)

    def _probabilities(self, X: Array) -> Array:
        return np.asarray(self.clusterer_.predict_proba(X) @ self.shares_)


@dataclass(eq=False, repr=False)
class AdaptiveGrader(_Grader):
    """Whichever agrees best with the references: graded clusters, the nearest reference, or extra trees.

    Grades that are natural groups need few references. Grades that cut across the groups need the trees,
    which are judged on their out-of-bag rows. A tie goes to the simpler.
    """

    n_estimators: int = 100
    random_state: int | None = None

    def predict(self, X: Any) -> Array:
        X = self._checked(X)
        return np.asarray(self.classes_[self.estimator_.predict(X)])

    def _grade(self, X: Array, y: Array, everything: Array) -> None:
        candidates: list[Any] = [
            grader.fit(X, y, everything[len(X) :])
            for grader in (ClusterGrader(TiedMixture(random_state=self.random_state)), NearestReference())
        ]
        self.scores_ = [grader.score(X, y) for grader in candidates]
        if len(X) >= _FEWEST_ROWS_FOR_A_FOREST:
            forest = ExtraTreesClassifier(
                self.n_estimators, bootstrap=True, oob_score=True, random_state=self.random_state
            )
            candidates.append(forest.fit(X, y))
            self.scores_.append(forest.oob_score_)
        self.estimator_ = candidates[int(np.argmax(self.scores_))]
