"""The SVM that deep forests are compared with."""

import numpy as np
from scipy.special import softmax
from sklearn.svm import SVC

from ricekg.classifiers.tabular import Array, TableClassifier


class MarginSvm(TableClassifier):
    """An RBF SVM whose probabilities are its squashed margins, as classes are too small to calibrate on."""

    def _fit(self, X: Array, y: Array) -> None:
        self.svm_ = SVC().fit(X, y)

    def _probabilities(self, X: Array) -> Array:
        margins = self.svm_.decision_function(X)
        return np.asarray(softmax(np.c_[-margins, margins] if margins.ndim == 1 else margins, axis=1))
