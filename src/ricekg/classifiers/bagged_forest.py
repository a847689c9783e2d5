"""A forest that knows each tree's out-of-bag rows: for IRF, and for the class vectors of a deep forest."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn import config_context
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier
from sklearn.utils import check_random_state

from ricekg.classifiers.tabular import Array, TableClassifier


@dataclass(eq=False, repr=False)
class BaggedForest(TableClassifier):
    """A random forest, or a completely random one, whose splits take any feature at any threshold.

    `drop` is the share of trees, weakest on their out-of-bag rows, that do not vote: IRF (Zou et al. 2017).
    `oob_decision_function_` holds each training row's class vector from the trees that did not see it.
    """

    n_estimators: int = 100
    completely_random: bool = False
    drop: float = 0.0
    random_state: int | None = None

    def fit(self, X: Any, y: Any, groups: Array | None = None) -> Self:
        """Grow the trees. Rows that share a number in `groups` enter or leave a tree's bag together."""
        if not 0 <= self.drop < 1:
            raise ValueError(f"drop must be at least 0 and below 1, not {self.drop}.")
        X, y = self._training_set(X, y)
        X = np.ascontiguousarray(X, np.float32)
        groups = np.arange(len(y)) if groups is None else groups
        random, size = check_random_state(self.random_state), groups.max() + 1
        votes = np.zeros((len(y), len(self.classes_)))
        trees, scores = [], []
        with config_context(skip_parameter_validation=True):
            for _ in range(self.n_estimators):
                weights = np.bincount(random.randint(size, size=size), minlength=size)[groups].astype(float)
                trees.append(self._tree(random).fit(X, y, sample_weight=weights, check_input=False))
                unseen = weights == 0
                vectors = trees[-1].tree_.predict(X[unseen])
                votes[unseen] += vectors
                scores.append(np.mean(vectors.argmax(axis=1) == y[unseen]) if unseen.any() else 0.0)
        # A row that was in every bag gets an even vector.
        votes[votes.sum(axis=1) == 0] = 1
        self.oob_decision_function_ = votes / votes.sum(axis=1, keepdims=True)
        self.tree_scores_ = np.array(scores)
        strong = np.argsort(self.tree_scores_, kind="stable")[int(self.drop * len(trees)) :]
        self.estimators_ = [trees[place] for place in np.sort(strong)]
        self.feature_importances_ = np.mean(
            [tree.tree_.compute_feature_importances() for tree in self.estimators_], axis=0
        )
        return self

    def _tree(self, random: np.random.RandomState) -> Any:
        if self.completely_random:
            return ExtraTreeClassifier(max_features=1, random_state=random)
        return DecisionTreeClassifier(max_features="sqrt", random_state=random)

    def _probabilities(self, X: Array) -> Array:
        X = np.ascontiguousarray(X, np.float32)
        return np.asarray(sum(tree.tree_.predict(X) for tree in self.estimators_) / len(self.estimators_))
