"""SMOTE and ISMOTE (Zou et al. 2017), with imbalanced-learn's sampler interface: `fit_resample`."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.cluster import KMeans
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import StandardScaler
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from ricekg.classifiers.tabular import Array, TableClassifier


class _Oversampler(BaseEstimator):
    """Grows each class to the size of the largest. A new row lies between a drawn row and its partner."""

    random_state: int | None

    def fit(self, X: Any, y: Any) -> Self:
        self.fit_resample(X, y)
        return self

    def fit_resample(self, X: Any, y: Any) -> tuple[Array, Array]:
        """The given rows, then the new ones."""
        X, y = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(y)
        random = check_random_state(self.random_state)
        classes, counts = np.unique(y, return_counts=True)
        self.sampling_strategy_ = {
            label: int(counts.max() - count)
            for label, count in zip(classes, counts, strict=True)
            if count < counts.max()
        }
        # Without scaling, the trait with the largest numbers would decide what is near.
        scaler = StandardScaler().fit(X)
        rows, labels = [X], [y]
        for label, wanted in self.sampling_strategy_.items():
            own = scaler.transform(X[y == label])
            drawn = random.randint(len(own), size=wanted)
            steps = random.uniform(size=(wanted, 1)) * (self._partners(own, drawn, random) - own[drawn])
            rows.append(scaler.inverse_transform(own[drawn] + steps))
            labels.append(np.full(wanted, label, y.dtype))
        return np.vstack(rows), np.concatenate(labels)

    def _partners(self, rows: Array, drawn: Array, random: np.random.RandomState) -> Array:
        raise NotImplementedError


@dataclass(eq=False, repr=False)
class Smote(_Oversampler):
    """Oversamples towards one of a row's nearest neighbours in its class (Chawla et al. 2002)."""

    k_neighbors: int = 5
    random_state: int | None = None

    def _partners(self, rows: Array, drawn: Array, random: np.random.RandomState) -> Array:
        if not (count := min(self.k_neighbors, len(rows) - 1)):
            return np.asarray(rows[drawn])
        nearest = NearestNeighbors(n_neighbors=count).fit(rows).kneighbors(return_distance=False)
        return np.asarray(rows[nearest[drawn, random.randint(count, size=len(drawn))]])


@dataclass(eq=False, repr=False)
class ISmote(_Oversampler):
    """Oversamples towards the centre of a row's k-means cluster within its class."""

    n_clusters: int = 5
    random_state: int | None = None

    def _partners(self, rows: Array, drawn: Array, random: np.random.RandomState) -> Array:
        # A row that is alone in its cluster could only be copied.
        count = max(1, min(self.n_clusters, len(np.unique(rows, axis=0)) // 2))
        clusters = KMeans(count, random_state=random).fit(rows)
        return np.asarray(clusters.cluster_centers_[clusters.labels_[drawn]])


@dataclass(eq=False, repr=False)
class ResampledClassifier(TableClassifier):
    """Resamples the training rows only."""

    sampler: Any
    estimator: Any

    def _fit(self, X: Array, y: Array) -> None:
        self.estimator_ = clone(self.estimator).fit(*clone(self.sampler).fit_resample(X, y))
