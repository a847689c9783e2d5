"""What the stacks over text share: their input, and the policy for rare classes."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d


class TextStack(ClassifierMixin, BaseEstimator, ABC):
    """A stacking classifier whose samples are strings.

    A class with fewer examples than `cv` has them repeated until every fold holds one. It is then
    learned and predicted like any other, but its probabilities are optimistic. `rare_classes_` lists these.
    """

    cv: int

    @abstractmethod
    def predict_proba(self, X: Iterable[str]) -> NDArray[np.float64]: ...

    @abstractmethod
    def predict_base(self, X: Iterable[str]) -> dict[str, NDArray[Any]]:
        """The labels that each base learner gives on its own."""

    def predict(self, X: Iterable[str]) -> NDArray[Any]:
        best = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def _training_set(
        self, X: Iterable[str], y: ArrayLike
    ) -> tuple[list[str], NDArray[np.intp], NDArray[np.intp]]:
        """Texts, class numbers and their rows in `X`, with the examples of rare classes repeated."""
        texts, labels = _as_texts(X), column_or_1d(y)
        check_consistent_length(texts, labels)
        check_classification_targets(labels)
        classes, codes, counts = np.unique(labels, return_inverse=True, return_counts=True)
        if len(classes) < 2:
            raise ValueError(f"y must hold at least 2 classes; got {classes.tolist()}.")
        rare = np.flatnonzero(counts < self.cv)
        self.classes_, self.rare_classes_ = classes, classes[rare]
        repeats = [np.resize(np.flatnonzero(codes == code), self.cv - counts[code]) for code in rare]
        rows = np.concatenate([np.arange(len(texts)), *repeats])
        return [texts[row] for row in rows], codes[rows], rows

    def _texts_to_predict(self, X: Iterable[str]) -> list[str]:
        check_is_fitted(self)
        return _as_texts(X)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags


def _as_texts(X: Iterable[str]) -> list[str]:
    if isinstance(X, str):
        raise ValueError(f"X must be a sequence of strings; got the single string {X!r}.")
    texts = list(X)
    for text in texts:
        if not isinstance(text, str):
            raise ValueError(f"X must hold only strings; got {text!r}.")
    return texts
