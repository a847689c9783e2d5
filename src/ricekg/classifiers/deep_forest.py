"""TBDForest (Fan et al.), which is gcForest (Zhou and Feng 2017) when its three changes are off."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.utils import check_random_state

from ricekg.classifiers.bagged_forest import BaggedForest
from ricekg.classifiers.tabular import Array, TableClassifier

type Stage = list[BaggedForest]


def slices(X: Array, window: int, wrap: bool) -> Array:
    """Windows of X, shaped (rows, slices, window). With `wrap`, one more ends on the first feature."""
    return np.lib.stride_tricks.sliding_window_view(np.hstack([X, X[:, :1]]) if wrap else X, window, axis=1)


@dataclass(eq=False, repr=False)
class DeepForest(TableClassifier):
    """Multi-grained scanning, then a cascade that grows while its out-of-bag accuracy improves.

    The three changes are `wrap`, `top_k` (0 is off) and `sub_layers`. `windows` default to a quarter,
    a half and three quarters of the features.
    """

    n_estimators: int = 100
    windows: Sequence[int] | None = None
    wrap: bool = True
    top_k: int = 3
    sub_layers: bool = True
    max_layers: int = 10
    random_state: int | None = None

    def _fit(self, X: Array, y: Array) -> None:
        random = check_random_state(self.random_state)
        # Scanning forgets where in a row a value stood, so the cascade also gets the row itself.
        features = np.hstack([X, self._fit_scanners(X, y, random)])
        self.n_scanned_features_ = features.shape[1] - X.shape[1]
        self.layers_: list[list[Stage]] = []
        self.layer_scores_: list[float] = []
        inputs = features
        while len(self.layers_) < self.max_layers:
            layer = []
            for pairs in (1, 1) if self.sub_layers else (2,):
                layer.append([forest.fit(inputs, y) for forest in self._forests(pairs, random)])
                vectors = [forest.oob_decision_function_ for forest in layer[-1]]
                inputs = self._passed_on(features, inputs, layer[-1], vectors)
            self.layer_scores_.append(float(np.mean(np.mean(vectors, axis=0).argmax(axis=1) == y)))
            if self.layers_ and self.layer_scores_[-1] <= self.layer_scores_[-2]:
                break
            self.layers_.append(layer)

    def _probabilities(self, X: Array) -> Array:
        scanned = [
            forest.predict_proba(slices(X, window, self.wrap).reshape(-1, window)).reshape(len(X), -1)
            for window, forest in self.scanners_
        ]
        inputs = features = np.hstack([X, *scanned])
        for stage in (stage for layer in self.layers_ for stage in layer):
            vectors = [forest.predict_proba(inputs) for forest in stage]
            inputs = self._passed_on(features, inputs, stage, vectors)
        return np.asarray(np.mean(vectors, axis=0))

    def _fit_scanners(self, X: Array, y: Array, random: np.random.RandomState) -> Array:
        width = X.shape[1]
        windows = self.windows or sorted({max(1, width * quarters // 4) for quarters in (1, 2, 3)})
        if not 1 <= min(windows) <= max(windows) <= width:
            raise ValueError(f"Windows must hold from 1 to {width} features, not {windows}.")
        self.scanners_ = []
        for window in windows:
            cut = slices(X, window, self.wrap)
            # Slices of one sample overlap, so they must leave the bag together to be out of sample.
            samples = np.repeat(np.arange(len(X)), cut.shape[1])
            for forest in self._forests(1, random):
                self.scanners_.append((window, forest.fit(cut.reshape(-1, window), y[samples], samples)))
        return np.hstack([forest.oob_decision_function_.reshape(len(X), -1) for _, forest in self.scanners_])

    def _forests(self, pairs: int, random: np.random.RandomState) -> Stage:
        return [
            BaggedForest(self.n_estimators, completely_random, random_state=random.randint(2**31 - 1))
            for completely_random in (False, True) * pairs
        ]

    def _passed_on(self, features: Array, inputs: Array, stage: Stage, vectors: list[Array]) -> Array:
        deviations = [
            inputs[:, np.argsort(-forest.feature_importances_, kind="stable")[: self.top_k]].std(axis=1)
            for forest in stage
            if self.top_k
        ]
        return np.column_stack([features, *vectors, *deviations])
