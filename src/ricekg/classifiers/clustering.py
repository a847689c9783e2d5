"""Clusterers for grading: k-means with the start of Li et al. or a plain one, and a Gaussian mixture."""

from typing import Any, Self

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.cluster import KMeans
from sklearn.mixture import GaussianMixture
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.utils.validation import check_is_fitted, validate_data

from ricekg.classifiers.autoencoder import StackedSparseAutoencoder
from ricekg.classifiers.tabular import Array


class TraitKMeans(ClusterMixin, BaseEstimator):
    """k-means on standardised traits, or on raw ones."""

    def __init__(
        self, n_clusters: int = 2, standardise: bool = True, random_state: int | None = None
    ) -> None:
        self.n_clusters = n_clusters
        self.standardise = standardise
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        X = validate_data(self, X, dtype=np.float64)
        self.scaler_ = StandardScaler(with_std=self.standardise).fit(X)
        self._cluster(self.scaler_.transform(X))
        self.labels_ = self._memberships(self.scaler_.transform(X)).argmax(axis=1)
        return self

    def predict_proba(self, X: Any) -> Array:
        check_is_fitted(self)
        return self._memberships(
            self.scaler_.transform(validate_data(self, X, dtype=np.float64, reset=False))
        )

    def predict(self, X: Any) -> Array:
        return np.asarray(self.predict_proba(X).argmax(axis=1))

    def _cluster(self, X: Array) -> None:
        self.kmeans_ = KMeans(self.n_clusters, random_state=self.random_state, **self._start(X)).fit(X)

    def _start(self, X: Array) -> dict[str, Any]:
        return {"n_init": 5}

    def _memberships(self, X: Array) -> Array:
        """As if each cluster were a round Gaussian of the same size."""
        variance = max(self.kmeans_.inertia_ / (len(self.kmeans_.labels_) * X.shape[1]), 1e-12)
        return np.asarray(softmax(-np.square(self.kmeans_.transform(X)) / (2 * variance), axis=1))


class AutoencoderKMeans(TraitKMeans):
    """Autoencoders narrow the samples of the transposed table to k codes, where k-means starts."""

    def _start(self, X: Array) -> dict[str, Any]:
        unit = MinMaxScaler().fit(X)
        layers = (max(8, 2 * self.n_clusters), self.n_clusters)
        autoencoder = StackedSparseAutoencoder(layers, random_state=self.random_state)
        self.starting_centres_ = unit.inverse_transform(autoencoder.fit_transform(unit.transform(X).T).T)
        return {"init": self.starting_centres_, "n_init": 1}


class TiedMixture(TraitKMeans):
    """Gaussians that share one covariance, started from k-means. Correlated traits then count once."""

    def _cluster(self, X: Array) -> None:
        super()._cluster(X)
        self.mixture_ = GaussianMixture(
            self.n_clusters,
            covariance_type="tied",
            means_init=self.kmeans_.cluster_centers_,
            reg_covar=1e-4,
            max_iter=300,
            random_state=self.random_state,
        ).fit(X)

    def _memberships(self, X: Array) -> Array:
        return np.asarray(self.mixture_.predict_proba(X))
