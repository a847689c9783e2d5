"""The default model for selection, where few rows are positive."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit, logit
from sklearn.ensemble import RandomForestClassifier
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from ricekg.classifiers.tabular import Array, TableClassifier

_THRESHOLDS = np.linspace(0.02, 0.8, 79)
_INNER_FOLDS = 4


@dataclass(eq=False, repr=False)
class ShortlistClassifier(TableClassifier):
    """The mean of a forest, a logistic regression and a kernel one. The second class is the positive one.

    Nothing is resampled, which would spoil the ranking. Instead `threshold_`, from which a row is called
    positive, is set for the best F1 on out-of-sample predictions of the training rows.
    """

    n_estimators: int = 200
    random_state: int | None = None

    def predict(self, X: Any) -> Array:
        is_positive = self.predict_proba(X)[:, 1] >= self.threshold_
        return np.asarray(self.classes_[np.where(is_positive, 1, 0)])

    def _fit(self, X: Array, y: Array) -> None:
        if len(self.classes_) > 2:
            raise ValueError(
                f"Only binary classification is supported, but y has {len(self.classes_)} classes."
            )
        forest = RandomForestClassifier(
            self.n_estimators,
            criterion="entropy",
            min_samples_leaf=3,
            oob_score=True,
            random_state=self.random_state,
        ).fit(X, y)
        self.estimators_ = [forest, *(model.fit(X, y) for model in self._regressions(X))]
        self.threshold_ = 0.5
        if (folds := min(_INNER_FOLDS, int(np.bincount(y).min()))) > 1:
            total = forest.oob_decision_function_[:, 1].copy()
            splitter = StratifiedKFold(folds, shuffle=True, random_state=self.random_state)
            for train, test in splitter.split(X, y):
                for model in self._regressions(X[train]):
                    total[test] += model.fit(X[train], y[train]).predict_proba(X[test])[:, 1]
            self.threshold_ = _best_threshold(total / len(self.estimators_), y)

    def _regressions(self, X: Array) -> list[Any]:
        kernel = Nystroem(
            gamma=0.1 / X.shape[1], n_components=min(150, len(X)), random_state=self.random_state
        )
        return [
            make_pipeline(StandardScaler(), *steps, LogisticRegression(alpha=alpha, solver="newton-cholesky"))
            for steps, alpha in (((), 0.1), ((kernel,), 0.001))
        ]

    def _probabilities(self, X: Array) -> Array:
        return np.asarray(np.mean([model.predict_proba(X) for model in self.estimators_], axis=0))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


def _best_threshold(probabilities: Array, y: Array) -> float:
    """The threshold with the best F1. Rows near it count in part, as the F1 of a few positives jumps."""
    called = expit((logit(probabilities.clip(1e-4, 1 - 1e-4))[:, None] - logit(_THRESHOLDS)) / 0.3)
    return float(_THRESHOLDS[np.argmax(y @ called / (called.sum(axis=0) + y.sum()))])
