"""What estimators for tables share. A table is a matrix, with NaN for gaps and codes for categories."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

type Array = NDArray[Any]


class TableClassifier(ClassifierMixin, BaseEstimator):
    """Checks the input, and hands subclasses floats and class numbers."""

    _takes_gaps = False
    estimator_: Any  # what gives the probabilities, unless a subclass works them out itself

    def fit(self, X: Any, y: Any) -> Self:
        self._fit(*self._training_set(X, y))
        return self

    def predict_proba(self, X: Any) -> Array:
        return self._probabilities(self._checked(X))

    def predict(self, X: Any) -> Array:
        best = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def _fit(self, X: Array, y: Array) -> None:
        raise NotImplementedError

    def _probabilities(self, X: Array) -> Array:
        return np.asarray(self.estimator_.predict_proba(X))

    def _training_set(self, X: Any, y: Any) -> tuple[Array, Array]:
        X, y = validate_data(self, X, y, dtype=np.float64, ensure_all_finite=not self._takes_gaps)
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("At least two classes are needed, but y has 1 class.")
        return X, codes

    def _checked(self, X: Any) -> Array:
        check_is_fitted(self)
        finite = not self._takes_gaps
        return np.asarray(validate_data(self, X, dtype=np.float64, ensure_all_finite=finite, reset=False))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self._takes_gaps
        return tags


@dataclass(eq=False, repr=False)
class TableEncoder(TransformerMixin, BaseEstimator):
    """Fills gaps with the median, or a category's mode, and spreads categories over indicator columns.

    `sources_` gives the input column of each output column.
    """

    categorical: Sequence[int] = ()
    one_hot: bool = True

    def fit(self, X: Any, y: Any = None) -> Self:
        X = validate_data(self, X, dtype=np.float64, ensure_all_finite="allow-nan")
        X = np.where(np.isnan(X).all(axis=0), 0, X)
        self.typical_ = np.median(X, axis=0)
        gapped = np.isnan(self.typical_)
        self.typical_[gapped] = np.nanmedian(X[:, gapped], axis=0)
        self.levels_ = {}
        for column in self.categorical:
            levels, counts = np.unique(X[~np.isnan(X[:, column]), column], return_counts=True)
            self.typical_[column] = levels[counts.argmax()]
            if self.one_hot:
                self.levels_[column] = levels
        self.plain_ = np.setdiff1d(np.arange(X.shape[1]), list(self.levels_)).astype(int)
        spread = [np.full(len(levels), column) for column, levels in self.levels_.items()]
        self.sources_ = np.concatenate([self.plain_, *spread])
        return self

    def transform(self, X: Any) -> Array:
        check_is_fitted(self)
        X = validate_data(self, X, dtype=np.float64, ensure_all_finite="allow-nan", reset=False)
        X = np.where(np.isnan(X), self.typical_, X)
        indicators = [X[:, [column]] == levels for column, levels in self.levels_.items()]
        return np.hstack([X[:, self.plain_], *indicators])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def class_means(X: Array, y: Array) -> Array:
    """One row per class number, from 0 to the largest. A class with no rows has the mean 0."""
    members = np.eye(y.max() + 1)[y]
    return np.asarray(members.T @ X / np.maximum(members.sum(axis=0), 1)[:, None])
